#include "base/library.h"

#include "base/messages.h"
#include "base/progress.h"

static regfit_context *context;

void library_open(size_t threads)
{
    const regfit_status status = regfit_context_new(&context);
    if (status != REGFIT_OK)
        fail("%s", regfit_status_message(status));
    check(regfit_context_set_threads(context, threads));
}

void library_close(void)
{
    regfit_context_free(context);
    context = NULL;
}

regfit_context *library(void)
{
    return context;
}

void check(regfit_status status)
{
    if (status != REGFIT_OK)
        fail("%s", regfit_context_message(context));
}

static int report_progress(void *user, double fraction)
{
    (void)user;
    progress_update(fraction);
    return 0;
}

void library_show_progress(const char *label)
{
    progress_begin(label);
    check(regfit_context_set_progress(context, report_progress, NULL));
}

void library_hide_progress(void)
{
    progress_end();
    check(regfit_context_set_progress(context, NULL, NULL));
}
