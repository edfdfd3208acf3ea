#ifndef RF_DATA_STREAM_H
#define RF_DATA_STREAM_H

#include "data/moments.h"
#include "data/names.h"

/* One block of memory, and the names. */
struct regfit_stream {
    size_t columns, fold_count;
    rf_names *names;   /* a handle, or NULL */
    rf_moments *folds; /* precise */
    /* For each fold and column, how much more of a sum of squares may be computed in plain
     * precision: see resampling/streaming.c. 0 is always safe. */
    rf_mat credit;
};

/* The copy has the names too. */
regfit_status rf_stream_copy(regfit_context *ctx, const regfit_stream *stream,
                             regfit_stream **copy);

#endif
