/* Puts the library's results into a report: the JSON object that --json prints, that a saved model
 * keeps, and that the tables and plots are drawn from. */
#ifndef CLI_REPORT_DESCRIBE_H
#define CLI_REPORT_DESCRIBE_H

#include "data/schema.h"
#include "options/options.h"

/* The model that was asked for, for reports that have no fitted one. */
void describe_request(json_t *report, const options *given);

void describe_model(json_t *report, const regfit_model *model);

/* The error at the curve's chosen point. */
void describe_error(json_t *report, const regfit_curve *curve, bool nested);

void describe_curve(json_t *report, const regfit_curve *curve);

/* `model` is any point of the path. */
void describe_path(json_t *report, const regfit_path *path, const regfit_model *model);

void describe_selection(json_t *report, const regfit_curve *trace, const schema *inputs,
                        const options *given);

/* How often nested validation selected each column. */
void describe_frequencies(json_t *report, const regfit_curve *error, const schema *inputs);

#endif
