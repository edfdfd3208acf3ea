/* Cancelling through the progress callback. The guest also checks each report that it gets. */
#include "workload.h"

enum { THREADS = 3 };

START_TEST(any_report_may_cancel)
{
    const inputs in = make_inputs(&workloads[_i]);
    const uint64_t expected = undisturbed_digest(&in, THREADS);
    /* Reports also come by the clock, so a slow machine makes many in a large job. */
    for (size_t n = 1;; n += in.work->large ? 1 + n / 2 : 1) {
        guest g;
        open_guest(&g, THREADS);
        g.excused = REGFIT_ERROR_CANCELLED;
        g.cancel_at_report = n;
        EXPECT(run_and_close(&g, &in) == expected,
               "%s: cancelling at report %zu changed the results", in.work->name, n);
        if (g.reports < n) {
            EXPECT(n > 1 || !in.work->large, "%s never reported progress", in.work->name);
            return;
        }
        EXPECT(g.failures == 1, "%s: cancelling at report %zu failed %zu calls", in.work->name, n,
               g.failures);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cancel");
    add_table_test(suite, any_report_may_cancel, workload_count);
    return suite;
}
