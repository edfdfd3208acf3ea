#include "csv/markers.h"

#include <string.h>

#include "base/memory.h"
#include "csv/notation.h"

/* As R, pandas, spreadsheets and databases write it. "Na" and "None" are real categories. */
static const char USUAL_MISSING[] = "NA,NaN,nan,NAN,N/A,n/a,#N/A,<NA>,NULL,null";

markers markers_new(const char *list)
{
    list = list ? list : USUAL_MISSING;
    const size_t most = strlen(list) + 1;
    markers missing = {.texts = allocate(most, sizeof(cell)),
                       .numbers = allocate(most, sizeof(double))};
    while (*(list += strspn(list, ", "))) {
        cell text = {list, strcspn(list, ",")};
        list += text.size;
        while (text.text[text.size - 1] == ' ')
            text.size--;
        missing.texts[missing.text_count++] = text;
        missing.number_count += cell_number(text, '.', &missing.numbers[missing.number_count]);
    }
    return missing;
}

void markers_free(markers *missing)
{
    free(missing->texts);
    free(missing->numbers);
}

bool markers_have_text(const markers *missing, cell text)
{
    for (size_t i = 0; i < missing->text_count; i++)
        if (missing->texts[i].size == text.size
            && memcmp(missing->texts[i].text, text.text, text.size) == 0)
            return true;
    return text.size == 0;
}
