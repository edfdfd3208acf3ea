/* Student's t distribution, from one degree of freedom to more than any dataset has. */
#include "model/student_t.h"
#include "support/compare.h"

/* From mpmath at 45 digits. */
static const struct {
    double freedom, t, tails;
} KNOWN[] = {
    {1, 0.5, 0.70483276469913345},        {1, 1e+200, 6.3661977236758136e-201},
    {2, 3, 0.095465966266709132},         {7, 100000, 2.6410413469577527e-33},
    {31, 7.25, 3.7229992161856717e-8},    {32, 7.5, 1.5407467196746659e-8},
    {33, 0.125, 0.90128193467173263},     {100, 100, 4.8629944445394793e-102},
    {1001, 2, 0.045770076553420292},      {100000, 36, 5.4111466005786074e-282},
    {1e+08, 1, 0.31731051028262134},      {1e+12, 0.25, 0.80258734863420391},
    {1e+12, 25, 6.1133940116851528e-138},
};

START_TEST(tails_are_right_to_13_digits)
{
    CLOSE(rf_student_tails(KNOWN[_i].t, KNOWN[_i].freedom), KNOWN[_i].tails, 1e-13);
    CLOSE(rf_student_tails(-KNOWN[_i].t, KNOWN[_i].freedom), KNOWN[_i].tails, 1e-13);
}
END_TEST

START_TEST(critical_values_invert_the_tails)
{
    static const double levels[] = {1e-12, 0.25, 0.5, 0.95, 1 - 1e-9, 1 - 0x1p-53};
    const double level = levels[_i];
    for (size_t k = 0; k < LENGTH(KNOWN); k++)
        CLOSE(rf_student_tails(rf_student_critical(level, KNOWN[k].freedom), KNOWN[k].freedom),
              1 - level, 1e-13);
    /* Two degrees of freedom have a closed form. */
    CLOSE(rf_student_critical(level, 2), level * sqrt(2 / ((1 - level) * (1 + level))), 1e-14);
}
END_TEST

START_TEST(ends_of_the_range)
{
    ck_assert_double_eq(rf_student_tails(0, 5), 1);
    ck_assert_double_eq(rf_student_tails(INFINITY, 5), 0);
    ck_assert_double_nan(rf_student_tails(NAN, 5));
    ck_assert_double_nan(rf_student_tails(1, 0));
    ck_assert_double_nan(rf_student_critical(0.95, 0));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("student t");
    add_table_test(suite, tails_are_right_to_13_digits, LENGTH(KNOWN));
    add_table_test(suite, critical_values_invert_the_tails, 6);
    add_test(suite, ends_of_the_range);
    return suite;
}
