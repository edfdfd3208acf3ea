/* With a = freedom / 2 and u = log(1 + t^2 / freedom), both tails together are B(a, u) / B(a, 0):
 *
 *     B(a, u) = the integral from u to infinity of exp(-a s) / sqrt(1 - exp(-s)) ds
 *
 * is an incomplete beta function. The usual continued fraction for it loses a digit for each
 * tenfold in a. Nothing below cancels, and no gamma function is needed. */
#include "model/student_t.h"

#include <float.h>
#include <math.h>
#include <stddef.h>

/* Within these the expansion has converged by its last term. */
static const double SMALLEST_EXPANDED_A = 16.0;
static const double LARGEST_EXPANDED_U = 1.0;

/* Newton's method doubles its digits, so a step this small leaves nothing. */
static const double LAST_STEP = 1e-9;
enum { MOST_STEPS = 50 };

/* The series of (sinh(s / 2) / (s / 2))^(-1/2) in s^2. */
static const double SERIES[] = {1.0,
                                -0.020833333333333332,
                                0.000390625,
                                -7.879670965608466e-06,
                                1.6967665791721782e-07,
                                -3.805064191721906e-09,
                                8.748377596315407e-11,
                                -2.044523359411974e-12,
                                4.833351797967704e-14,
                                -1.152434101767386e-15,
                                2.76605204359937e-17,
                                -6.67428195089166e-19,
                                1.61745507718158e-20};

static double log_spread(double t, double freedom)
{
    const double ratio = t * t / freedom;
    return isinf(ratio) ? 2.0 * log(fabs(t)) - log(freedom) : log1p(ratio);
}

/* The integrand is exp(-rate s) s^(-1/2) times the series, whose terms integrate to incomplete
 * gamma functions. Each of those follows from the last by parts. */
static double expanded_beta(double a, double u)
{
    const double rate = a - 0.25;
    double integral = sqrt(M_PI / rate) * erfc(sqrt(rate * u));
    double boundary = sqrt(u) * exp(-rate * u), sum = 0.0;
    for (size_t power = 0; power < 2 * (sizeof SERIES / sizeof *SERIES); power++) {
        if (power % 2 == 0)
            sum += SERIES[power / 2] * integral;
        integral = (((double)power + 0.5) * integral + boundary) / rate;
        boundary *= u;
    }
    return sum;
}

/* B(a) = (x^a sqrt(1 - x) + (a + 1/2) B(a + 1)) / a, where x = exp(-u). This raises a until the
 * expansion serves or, far out in the tail, until nothing is left. */
static double incomplete_beta(double a, double u)
{
    const double x = exp(-u);
    double boundary = exp(-a * u) * sqrt(-expm1(-u)), factor = 1.0, sum = 0.0;
    while (a < SMALLEST_EXPANDED_A || u > LARGEST_EXPANDED_U) {
        const double term = factor * boundary / a;
        sum += term;
        if (u > LARGEST_EXPANDED_U && term <= DBL_EPSILON * sum)
            return sum;
        factor *= (a + 0.5) / a;
        boundary *= x;
        a += 1.0;
    }
    return sum + factor * expanded_beta(a, u);
}

double rf_student_tails(double t, double freedom)
{
    if (isnan(t) || !(freedom >= 1.0))
        return NAN;
    const double a = freedom / 2.0;
    return fmin(incomplete_beta(a, log_spread(t, freedom)) / incomplete_beta(a, 0.0), 1.0);
}

/* Of |T|. */
static double density(double t, double freedom)
{
    return 2.0 * exp(-(freedom + 1.0) / 2.0 * log_spread(t, freedom))
           / (sqrt(freedom) * incomplete_beta(freedom / 2.0, 0.0));
}

/* P(|T| < t) for t up to 1, where 1 minus the tails would cancel. */
static double centre(double t, double freedom)
{
    const double y = t * t / (freedom + t * t);
    double sum = 0.0, term = 1.0;
    for (size_t k = 0; term > DBL_EPSILON / 4 * sum; k++) {
        sum += term;
        term *= y * (freedom + 1.0 + 2.0 * (double)k) / (3.0 + 2.0 * (double)k);
    }
    return t * density(t, freedom) * sum;
}

/* The centre is concave in t, so the steps rise to the root from 0. */
static double solve_centre(double level, double freedom)
{
    double t = 0.0, step = INFINITY;
    for (size_t steps = 0; steps < MOST_STEPS && fabs(step) > LAST_STEP * t; steps++) {
        step = (level - centre(t, freedom)) / density(t, freedom);
        t += step;
    }
    return t;
}

/* The log of the tails is concave in log t, so the steps fall to the root from an upper bound: the
 * tails are at most exp(-a u). */
static double solve_tails(double wanted, double freedom)
{
    double t = sqrt(freedom * expm1(-2.0 * log(wanted) / freedom)), step = INFINITY;
    for (size_t steps = 0; steps < MOST_STEPS && fabs(step) > LAST_STEP; steps++) {
        const double tails = rf_student_tails(t, freedom);
        step = log(tails / wanted) * tails / (t * density(t, freedom));
        t *= exp(step);
    }
    return t;
}

double rf_student_critical(double level, double freedom)
{
    if (!(freedom >= 1.0))
        return NAN;
    return level < 0.5 ? solve_centre(level, freedom) : solve_tails(1.0 - level, freedom);
}
