/* A stream cannot go back to its rows, so it must know as each block arrives whether plain
 * precision is enough. A plain block's errors are relative to its own sums of squares. They are
 * harmless to every later fit if, in every direction, they are small beside the Gram that the fold
 * already has, since that only grows and errors that are relative in this sense stay so in sums and
 * in subsets of the columns. One elimination shows how much more of each column's sum of squares
 * may come in plainly: the fold's credit. Blocks beyond it are read again, precisely. */
#include "core/limits.h"
#include "core/random.h"
#include "data/accumulate.h"
#include "data/stream.h"
#include "solvers/tableau.h"

#include <inttypes.h>

static bool has_credit(const rf_moments *part, const double *credit)
{
    for (size_t j = 0; j <= part->features; j++)
        if (!(rf_moments_square(part, j) <= credit[j]))
            return false;
    return true;
}

/* The credit of a fold with a part added, which counts the part as not yet spent. */
static void find_credit(rf_call *call, const rf_moments *fold, const rf_moments *part,
                        double *credit)
{
    const size_t size = fold->features + 1;
    const rf_arena mark = rf_mark(call);
    const rf_moments sum = rf_moments_sum(call, part, 1, SIZE_MAX, fold);
    rf_tableau t = rf_tableau_new(call, size, false);
    rf_tableau_reset(&t, sum.gram, size, NULL);
    memset(credit, 0, size * sizeof *credit);
    bool is_sound = true;
    for (size_t j = 0; is_sound && j < size; j++) {
        if (t.square[j] == 0.0)
            continue;
        rf_tableau_fetch(&t, j);
        is_sound = rf_tableau_amplification(&t, j) <= RF_FIT_AMPLIFICATION;
        rf_tableau_pivot(&t, j);
    }
    rf_tableau_settle(&t);
    for (size_t j = 0; is_sound && j < size; j++)
        if (t.square[j] > 0.0)
            credit[j] = rf_larger(
                -RF_FIT_AMPLIFICATION / rf_diagonal(t.base, j) - rf_moments_square(fold, j), 0.0);
    rf_rewind(call, mark);
}

static regfit_status check_parts(regfit_context *ctx, const regfit_dataset *block,
                                 const rf_moments *parts, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        if (parts[k].weight.hi > RF_MAX_WEIGHT_MAGNITUDE * (double)parts[k].rows)
            return rf_check_range(ctx, (double)parts[k].rows, parts[k].weight.hi, 0.0);
        for (size_t j = 0; j <= block->columns; j++) {
            const double limit = j < block->columns ? RF_MAX_MAGNITUDE : RF_MAX_Y_MAGNITUDE;
            if (parts[k].magnitude[j] <= limit * (double)parts[k].rows)
                continue;
            RF_TRY(rf_dataset_check_x(ctx, block));
            return RF_FAIL(ctx, REGFIT_ERROR_LIMIT,
                           "column %zu (y is the last) has values past a stream's limit of %g", j,
                           limit);
        }
    }
    return REGFIT_OK;
}

/* Makes the moments of the block's rows in each fold, and leaves in `credit` what will remain. */
static regfit_status read_block(rf_call *call, const regfit_stream *stream, const rf_design *design,
                                const rf_cells *cells, const size_t *folds, rf_mat credit,
                                rf_moments **parts)
{
    const size_t size = stream->columns + 1;
    /* So few rows are cheaper to read precisely than to check. */
    const bool precise = cells->rows.count < size * cells->count / 4;
    for (size_t k = 0; k < cells->count; k++)
        rf_copy(rf_row(credit, k), rf_row(stream->credit, folds[k]), size);
    const rf_arena mark = rf_mark(call);
    RF_TRY(rf_accumulate(call, design, cells, precise, parts));
    RF_TRY(check_parts(call->ctx, design->data, *parts, cells->count));
    for (size_t k = 0; !precise && k < cells->count; k++) {
        double *left = rf_row(credit, k).hi;
        if (!has_credit(&(*parts)[k], left))
            find_credit(call, &stream->folds[folds[k]], &(*parts)[k], left);
        if (!has_credit(&(*parts)[k], left)) {
            rf_rewind(call, mark);
            return rf_accumulate(call, design, cells, true, parts);
        }
        for (size_t j = 0; j < size; j++)
            left[j] -= rf_moments_square(&(*parts)[k], j);
    }
    return REGFIT_OK;
}

/* Only the folds that the block has rows in become cells. */
static regfit_status deal_block(rf_call *call, const regfit_stream *stream,
                                const regfit_dataset *block, const int64_t *fold_ids,
                                rf_cells *cells, size_t *folds)
{
    *cells = (rf_cells){rf_all_rows(block), NULL, 1};
    folds[0] = 0;
    if (!fold_ids)
        return stream->fold_count > 1 ? RF_INVALID(
                   call->ctx, "fold_ids is NULL, but the stream has %zu folds", stream->fold_count)
                                      : REGFIT_OK;
    size_t *cell = RF_NEW(call, size_t, block->rows),
           *cell_after = RF_ZEROS(call, size_t, stream->fold_count), count = 0;
    for (size_t i = 0; i < block->rows; i++) {
        const uint64_t fold = (uint64_t)fold_ids[i];
        if (fold >= stream->fold_count)
            return RF_INVALID(call->ctx,
                              "fold_ids is %" PRId64 " at row %zu, but the stream has %zu folds",
                              fold_ids[i], i, stream->fold_count);
        if (cell_after[fold] == 0) {
            folds[count++] = (size_t)fold;
            cell_after[fold] = count;
        }
        cell[i] = cell_after[fold] - 1;
    }
    *cells = (rf_cells){rf_all_rows(block), cell, count};
    return REGFIT_OK;
}

/* The last step that can fail. */
static regfit_status adopt_names(regfit_context *ctx, regfit_stream *stream, const rf_names *names)
{
    return names && !stream->names ? rf_names_copy(ctx, names, &stream->names) : REGFIT_OK;
}

static regfit_status add(rf_call *call, regfit_stream *stream, const regfit_dataset *block,
                         const int64_t *fold_ids)
{
    rf_design design;
    rf_cells cells;
    rf_moments *parts = NULL;
    size_t *folds = RF_NEW(call, size_t, stream->fold_count);
    RF_TRY(rf_dataset_check(call->ctx, block));
    RF_TRY(rf_design_new(call, block, &design));
    RF_TRY(deal_block(call, stream, block, fold_ids, &cells, folds));
    const rf_mat credit = rf_mat_new(call, cells.count, stream->columns + 1, false),
                 work = rf_mat_new(call, 1, stream->columns + 1, true);
    RF_TRY(read_block(call, stream, &design, &cells, folds, credit, &parts));
    RF_TRY(adopt_names(call->ctx, stream, block->names));
    for (size_t k = 0; k < cells.count; k++) {
        const rf_moments *part = &parts[k];
        if (part->rows > 0)
            rf_moments_add(&stream->folds[folds[k]], &part, 1, work);
        if (!part->gram.lo)
            rf_copy(rf_row(stream->credit, folds[k]), rf_row(credit, k), stream->columns + 1);
    }
    return REGFIT_OK;
}

regfit_status regfit_stream_add(regfit_context *ctx, regfit_stream *stream,
                                const regfit_dataset *block, const int64_t *fold_ids)
{
    RF_REQUIRE(ctx, stream);
    RF_REQUIRE(ctx, block);
    RF_TRY(rf_dataset_require_rows(ctx, block, "adding a block"));
    if (block->columns != stream->columns)
        return RF_INVALID(ctx, "the block has %zu columns, but the stream has %zu", block->columns,
                          stream->columns);
    RF_TRY(rf_names_match(ctx, stream->names, block->names, "stream"));
    RF_RETURN_CALL(ctx, add(call, stream, block, fold_ids));
}

static regfit_status merge(rf_call *call, regfit_stream *stream, const regfit_stream *other)
{
    const rf_mat work = rf_mat_new(call, 1, stream->columns + 1, true);
    RF_TRY(adopt_names(call->ctx, stream, other->names));
    for (size_t k = 0; k < stream->fold_count; k++) {
        const rf_moments *part = &other->folds[k];
        if (part->rows > 0)
            rf_moments_add(&stream->folds[k], &part, 1, work);
    }
    return REGFIT_OK;
}

regfit_status regfit_stream_merge(regfit_context *ctx, regfit_stream *stream,
                                  const regfit_stream *other)
{
    RF_REQUIRE(ctx, stream);
    RF_REQUIRE(ctx, other);
    if (other->columns != stream->columns || other->fold_count != stream->fold_count)
        return RF_INVALID(
            ctx,
            "other has %zu columns and %zu folds, but the stream has %zu columns and %zu folds",
            other->columns, other->fold_count, stream->columns, stream->fold_count);
    RF_TRY(rf_names_match(ctx, stream->names, other->names, "stream"));
    RF_RETURN_CALL(ctx, merge(call, stream, other));
}

static regfit_status assign(rf_call *call, size_t folds, uint64_t seed, uint64_t first_row,
                            size_t count, int64_t *fold_ids)
{
    size_t *run = RF_NEW(call, size_t, folds);
    for (size_t i = 0; i < count;) {
        rf_random random = rf_random_new(seed, (first_row + i) / folds);
        rf_random_deal(&random, folds, folds, run);
        for (size_t at = (size_t)((first_row + i) % folds); at < folds && i < count; at++)
            fold_ids[i++] = (int64_t)run[at];
    }
    return REGFIT_OK;
}

regfit_status regfit_stream_assign_folds(regfit_context *ctx, const regfit_stream *stream,
                                         uint64_t seed, uint64_t first_row, size_t count,
                                         int64_t *fold_ids)
{
    RF_REQUIRE(ctx, stream);
    RF_REQUIRE(ctx, fold_ids);
    if (count > UINT64_MAX - first_row)
        return RF_INVALID(ctx, "first_row plus count overflows");
    RF_RETURN_CALL(ctx, assign(call, stream->fold_count, seed, first_row, count, fold_ids));
}
