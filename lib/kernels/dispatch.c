#include "kernels/kernels.h"

#include "regfit.h"

const rf_kernel_set *rf_kernels_ranked(size_t rank)
{
#ifdef RF_X86_KERNELS
    if (__builtin_cpu_supports("avx512f") && rank-- == 0)
        return &rf_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && rank-- == 0)
        return &rf_kernels_avx2;
#endif
    return rank == 0 ? &rf_kernels_portable : NULL;
}

const char *regfit_kernel_name(void)
{
    return rf_kernels()->name;
}
