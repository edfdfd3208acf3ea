/* Scratch comes from an arena, which asks the allocator only when it needs another chunk. Where
 * that falls depends on the sizes, so this suite makes the arena run out at each place in turn. */
#include "workload.h"

#include "core/memory.h"

/* The caller and the depth of the stack tell one way of reaching a place from another. */
typedef struct place {
    const void *caller, *frame;
} place;

enum { MOST_PLACES = 4096 };

static place failed_places[MOST_PLACES];
static size_t failed_count;
static bool armed;

/* True once in a run, at a place that has not failed before. */
static bool fails_here(const void *caller, const void *frame)
{
    if (!armed)
        return false;
    for (size_t k = 0; k < failed_count; k++)
        if (failed_places[k].caller == caller && failed_places[k].frame == frame)
            return false;
    EXPECT(failed_count < MOST_PLACES, "too many places");
    failed_places[failed_count++] = (place){caller, frame};
    armed = false;
    return true;
}

#define WRAP(function)                                                           \
    __typeof__(function) __real_##function, __wrap_##function;                   \
    void *__wrap_##function(rf_call *call, size_t count, size_t size)            \
    {                                                                            \
        if (fails_here(__builtin_return_address(0), __builtin_frame_address(0))) \
            count = size = SIZE_MAX;                                             \
        return __real_##function(call, count, size);                             \
    }

WRAP(rf_allocate)
WRAP(rf_allocate_zeros)

START_TEST(scratch_may_run_out_anywhere)
{
    const inputs in = make_inputs(&workloads[large_workload_count + _i]);
    armed = false;
    failed_count = 0;
    const uint64_t expected = undisturbed_digest(&in, 1);
    while (!armed) {
        guest g;
        open_guest(&g, 1);
        g.excused = REGFIT_ERROR_MEMORY;
        armed = true;
        const uint64_t digest = run_and_close(&g, &in);
        EXPECT(digest == expected && g.failures == !armed, "%s: place %zu failed %zu calls%s",
               in.work->name, failed_count, g.failures,
               digest == expected ? "" : " and changed the results");
    }
    EXPECT(failed_count > 0, "%s took no scratch", in.work->name);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("scratch");
    add_table_test(suite, scratch_may_run_out_anywhere, workload_count - large_workload_count);
    return suite;
}
