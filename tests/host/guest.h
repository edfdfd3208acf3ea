/* A context as a demanding host sets it up: its allocator and its progress callback keep records,
 * and each can be told to fail once. */
#ifndef TESTS_HOST_GUEST_H
#define TESTS_HOST_GUEST_H

#include "support/harness.h"

#include <regfit.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct ledger {
    size_t requests, live_blocks, largest_request;
    size_t refuse_request; /* counts from 1; 0 refuses none */
    size_t refuse_above;   /* in bytes; 0 refuses none */
    atomic_int callers;
    atomic_bool overlapped;
} ledger;

typedef struct guest {
    regfit_context *ctx;
    ledger memory;
    size_t reports;
    size_t cancel_at_report; /* counts from 1; 0 never cancels */
    double fraction;
    regfit_status excused; /* the one way in which a call may fail */
    size_t failures;
    uint64_t digest; /* of every result so far */
} guest;

/* The guest must stay where it is until it is closed. Closing checks that nothing has leaked. */
void open_guest(guest *g, size_t threads);
void close_guest(guest *g);

/* Makes a call. If it fails in the excused way, the same call on the same handles must then work.
 */
#define CALL(g, call) (needs_retry(g, call, #call, NULL) ? finish_call(g, call, #call) : (void)0)

/* The same for a call that writes `handle`, which a failure must set to NULL. */
#define MAKE(g, handle, call) \
    ((handle) = (void *)(g),  \
     needs_retry(g, call, #call, &(handle)) ? finish_call(g, call, #call) : (void)0)

bool needs_retry(guest *g, regfit_status status, const char *call, const void *handle_address);
void finish_call(guest *g, regfit_status status, const char *call);

/* Zeroed memory for results, to be freed with free. It bypasses malloc, which tests watch. */
void *new_buffer(size_t size);

/* Mixes results into the digest, so that equal digests mean equal bits. NULL adds nothing. */
void digest_bytes(guest *g, const void *bytes, size_t size);
void digest_values(guest *g, const double *values, size_t count);

#endif
