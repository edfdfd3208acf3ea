/* Numbers and texts in a report. A report may come from a saved file, so reading never assumes
 * that a value is there: an absent number is NaN. */
#ifndef CLI_REPORT_VALUES_H
#define CLI_REPORT_VALUES_H

#include <jansson.h>
#include <stddef.h>

double number_of(const json_t *number);
double number_at(const json_t *object, const char *key);
size_t count_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key, const char *otherwise);

/* An element of the array at `key`. */
double number_in(const json_t *object, const char *key, size_t index);

/* JSON has no NaN or infinity, so those become null. */
json_t *number_json(double number);
void set_number(json_t *object, const char *key, double number);

/* Does nothing for NULL numbers. */
void set_numbers(json_t *object, const char *key, const double *numbers, size_t count);

/* "lasso" as a sentence would have it. */
const char *model_title(const json_t *report);

/* What a curve's positions are, as "Degree". */
const char *axis_title(const json_t *curve);

/* What a selection scored its sets by. */
const char *score_title(const json_t *selection);

/* What a step of a selection changed, as "+age, -sex". A new string. */
char *step_title(const json_t *steps, size_t index);

/* The texts of an array between commas, each after `sign`. A new string. */
char *join_texts(const json_t *texts, const char *sign);

#endif
