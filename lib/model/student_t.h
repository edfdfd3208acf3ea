/* Student's t distribution, for at least 1 degree of freedom. With fewer, results are NaN. */
#ifndef RF_MODEL_STUDENT_T_H
#define RF_MODEL_STUDENT_T_H

/* P(|T| > |t|) */
double rf_student_tails(double t, double freedom);

/* The t with P(|T| < t) = level, for a level strictly between 0 and 1. */
double rf_student_critical(double level, double freedom);

#endif
