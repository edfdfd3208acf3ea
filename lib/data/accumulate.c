#include "data/accumulate.h"

#include "core/threads.h"
#include "data/centering.h"
#include "data/stream.h"

enum {
    /* Rows are read in order, a chunk at a time, and dealt into a block for each cell. The chunk
     * should stay in the second-level cache, and a block be deep enough to pay for its Gram. */
    CHUNK_DOUBLES = 65536,
    FEWEST_BLOCK_ROWS = 64,
    MOST_BLOCK_ROWS = 256,
    /* From here on threads share out the cells and not the rows, to hold each Gram only once. */
    MANY_FEATURES = 384,
    /* What a product of two stored entries costs, in dense products. */
    SPARSE_PRODUCT_COST = 48,
    PRECISE_COST = 8,
    LOAD_COST = 40 /* of an element, in flops */
};

/* A task takes one group of cells and one part of the rows. */
typedef struct pass {
    const rf_design *design;
    const rf_cells *cells;
    bool precise;
    const rf_sparse *by_row; /* set if sparse products pay */
    size_t groups, parts;
    rf_moments *moments; /* for each part, for each cell */
} pass;

typedef struct chunk {
    size_t first_cell, cell_count, capacity, count;
    size_t *rows, *targets, *starts;
    double *weights;
    rf_mat block;
    rf_vec mean, between;
} chunk;

static chunk chunk_new(rf_call *call, const pass *job, size_t first_cell, size_t cell_count,
                       size_t rows)
{
    const size_t size = job->design->features + 1;
    const size_t fitting =
        CHUNK_DOUBLES / rf_max(rf_padded(size) * cell_count * (job->precise ? 2 : 1), 1);
    const size_t depth = size >= MANY_FEATURES ? MOST_BLOCK_ROWS - RF_LANES
                                               : rf_min(rf_max(fitting, FEWEST_BLOCK_ROWS),
                                                        MOST_BLOCK_ROWS - RF_LANES);
    /* Cells that each hold a run of rows fill a chunk one at a time. */
    const size_t capacity = rf_min(depth / RF_LANES * RF_LANES * cell_count, rows),
                 slots = capacity + cell_count;
    return (chunk){.first_cell = first_cell,
                   .cell_count = cell_count,
                   .capacity = capacity,
                   .rows = RF_NEW(call, size_t, capacity),
                   .targets = RF_NEW(call, size_t, capacity),
                   .starts = RF_NEW(call, size_t, cell_count + 1),
                   .weights = job->design->data->weights ? RF_NEW(call, double, slots) : NULL,
                   .block = rf_mat_reserve(call, slots, size, job->precise),
                   .mean = rf_vec_new(call, size, true),
                   .between = rf_vec_new(call, size, true)};
}

/* Takes rows from `position` on, and leaves in `targets` the cell of each. */
static size_t collect(const pass *job, chunk *c, size_t position, size_t end)
{
    const double *weights = job->design->data->weights;
    const rf_cells cells = *job->cells;
    size_t count = 0;
    for (; position < end && count < c->capacity; position++) {
        const size_t row = rf_row_at(cells.rows, position),
                     cell = rf_cell_at(&cells, position) - c->first_cell;
        c->rows[count] = row;
        c->targets[count] = cell;
        count += cell < c->cell_count && (!weights || weights[row] > 0.0);
    }
    c->count = count;
    return position;
}

/* Gives each cell a run of the block's rows, with a spare one first. Cell k's run then ends at
 * starts[k + 1]. */
static void deal(const pass *job, chunk *c)
{
    size_t *next = c->starts + 1;
    memset(c->starts, 0, (c->cell_count + 1) * sizeof *c->starts);
    if (c->cell_count == 1) {
        for (size_t i = 0; i < c->count; i++)
            c->targets[i] = i + 1;
        next[0] = c->count + 1;
    } else {
        for (size_t i = 0; i < c->count; i++)
            next[c->targets[i]]++;
        for (size_t k = 0, start = 0; k < c->cell_count; k++) {
            const size_t rows = next[k];
            next[k] = start + 1;
            start += rows + 1;
        }
        for (size_t i = 0; i < c->count; i++)
            c->targets[i] = next[c->targets[i]]++;
    }
    for (size_t i = 0; c->weights && i < c->count; i++)
        c->weights[c->targets[i]] = job->design->data->weights[c->rows[i]];
}

static void add_block(rf_call *call, const chunk *c, size_t cell, rf_moments *into)
{
    const size_t spare = c->starts[cell], rows = c->starts[cell + 1] - spare - 1,
                 size = into->features + 1;
    if (rows == 0)
        return;
    const rf_dd weight =
        rf_center_block(call, rf_corner(c->block, spare + 1, 0), rows, size,
                        c->weights ? c->weights + spare + 1 : NULL, c->mean, into->magnitude);
    rf_moments_absorb_mean(into, weight, c->mean, c->between);
    rf_copy(rf_row(c->block, spare), c->between, size);
    const rf_mat block = rf_corner(c->block, spare, 0);
    rf_symmetric_update(into->gram, 1.0, block, block, size, rows + 1);
    into->rows += rows;
}

static regfit_status run_sparse(rf_call *call, const pass *job, size_t cell, size_t first,
                                size_t end, rf_moments *into)
{
    chunk c = {.first_cell = cell,
               .cell_count = 1,
               .capacity = end - first,
               .rows = RF_NEW(call, size_t, end - first),
               .targets = RF_NEW(call, size_t, end - first)};
    collect(job, &c, first, end);
    return rf_accumulate_sparse(call, job->design->data, job->by_row, (rf_rows){c.rows, c.count},
                                into);
}

static regfit_status run_task(rf_call *call, void *argument, size_t task)
{
    const pass *job = argument;
    const size_t group = task % job->groups, part = task / job->groups,
                 cell_count = job->cells->count;
    const size_t first_cell = rf_part_start(cell_count, group, job->groups);
    const size_t cells = rf_part_start(cell_count, group + 1, job->groups) - first_cell;
    const size_t first = rf_part_start(job->cells->rows.count, part, job->parts);
    const size_t end = rf_part_start(job->cells->rows.count, part + 1, job->parts);
    rf_moments *moments = job->moments + part * cell_count + first_cell;
    for (size_t k = 0; k < cells; k++)
        rf_moments_clear(&moments[k]);
    if (job->by_row)
        return run_sparse(call, job, first_cell, first, end, moments);

    chunk c = chunk_new(call, job, first_cell, cells, end - first);
    for (size_t position = first; position < end;) {
        position = collect(job, &c, position, end);
        if (c.count == 0)
            break;
        deal(job, &c);
        rf_design_load_rows(call, job->design, c.rows, c.targets, c.count, c.block);
        for (size_t k = 0; k < cells; k++)
            add_block(call, &c, k, &moments[k]);
        RF_TRY(rf_progress(call, (double)(position - first) / (double)(end - first)));
    }
    return REGFIT_OK;
}

static void add_one(rf_call *call, rf_moments *into, const rf_moments *part)
{
    const rf_arena mark = rf_mark(call);
    if (part->rows > 0)
        rf_moments_add(into, &part, 1, rf_mat_reserve(call, 1, into->features + 1, true));
    rf_rewind(call, mark);
}

static void add_stream_folds(rf_call *call, const rf_design *design, const rf_cells *cells,
                             rf_moments *moments)
{
    for (size_t k = 0; k < cells->count; k++)
        rf_moments_clear(&moments[k]);
    for (size_t i = 0; i < cells->rows.count; i++) {
        const rf_arena mark = rf_mark(call);
        const rf_moments *fold = &design->data->stream->folds[rf_row_at(cells->rows, i)];
        const rf_moments part = rf_moments_select(call, fold, design->subset, design->features);
        add_one(call, &moments[rf_cell_at(cells, i)], &part);
        rf_rewind(call, mark);
    }
}

/* The fraction of a dense pass's time that products of the stored entries would take. */
static double sparse_share(const pass *job)
{
    const rf_design *design = job->design;
    if (design->data->storage != RF_SPARSE || job->precise || design->subset
        || rf_design_is_computed(design) || design->basis.degree != 1)
        return INFINITY;
    /* Few rows do not pay for turning the matrix round. */
    if (!design->by_row.start && job->cells->rows.count < design->data->rows / MOST_BLOCK_ROWS)
        return INFINITY;
    const double per_row =
        1.0 + (double)design->by_column.start[design->features] / (double)design->data->rows;
    const double size = (double)design->features + 1.0;
    return SPARSE_PRODUCT_COST * per_row * per_row / (size * (size + LOAD_COST));
}

static rf_moments *reserve_moments(rf_call *call, size_t count, size_t features, bool precise)
{
    rf_moments *moments = RF_NEW(call, rf_moments, count);
    for (size_t k = 0; k < count; k++)
        moments[k] = rf_moments_reserve(call, features, precise);
    return moments;
}

regfit_status rf_accumulate(rf_call *call, const rf_design *design, const rf_cells *cells,
                            bool precise, rf_moments **moments)
{
    const bool is_stream = design->data->storage == RF_STREAM;
    const size_t count = cells->count;
    *moments = reserve_moments(call, count, design->features, precise || is_stream);
    if (is_stream) {
        add_stream_folds(call, design, cells, *moments);
        return REGFIT_OK;
    }

    const rf_arena mark = rf_mark(call);
    pass job = {design, cells, precise, NULL, 1, 1, *moments};
    const double size = (double)design->features + 1.0, share = sparse_share(&job);
    const size_t threads =
        rf_threads_for(call, (double)cells->rows.count * size * (size + LOAD_COST)
                                 * (precise ? PRECISE_COST : rf_smaller(share, 1.0)));
    rf_sparse by_row = design->by_row;
    if (share < 1.0) {
        if (!by_row.start)
            by_row = rf_sparse_transpose(call, &design->by_column);
        job.by_row = &by_row;
    }
    job.groups = job.by_row                          ? count
                 : design->features >= MANY_FEATURES ? rf_min(threads, count)
                                                     : 1;
    job.parts = rf_max(rf_min(threads / rf_max(job.groups, 1), cells->rows.count), 1);
    if (job.parts > 1) {
        job.moments = RF_NEW(call, rf_moments, job.parts * count);
        for (size_t k = 0; k < job.parts * count; k++)
            job.moments[k] =
                k < count ? (*moments)[k] : rf_moments_reserve(call, design->features, precise);
    }
    RF_TRY(rf_parallel(call, threads, job.groups * job.parts, run_task, &job));
    for (size_t k = 0; job.parts > 1 && k < count; k++) {
        (*moments)[k] = job.moments[k];
        for (size_t part = 1; part < job.parts; part++)
            add_one(call, &(*moments)[k], &job.moments[part * count + k]);
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}
