#ifndef GLOTTIS_GLOTTIS_H
#define GLOTTIS_GLOTTIS_H

/* Live formant tracking for C, and for languages that call C. Nothing here throws. Between create
 * and destroy, nothing allocates or locks. A tracker serves one thread at a time. */

#include <stddef.h>

#include "glottis/core/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using,readability-identifier-naming,performance-enum-size): C */

/* In seconds and Hz. A value that could not be measured is NaN. */
typedef struct glottis_frame {
  double time;
  double f0;
  double frequency[4];
  double bandwidth[4];
  double sd[4]; /* The nominal 95% interval is frequency +/- 1.96 sd. */
  int voiced;
} glottis_frame;

typedef struct glottis_live glottis_live;

enum {
  GLOTTIS_BAD_ARGUMENT = -1, /* A null pointer, or a capacity below glottis_live_room. */
  GLOTTIS_BAD_SAMPLE = -2,   /* Not finite, or over 1e30. The whole block is rejected. */
  GLOTTIS_FINISHED = -3,     /* Reset the tracker first. */
  GLOTTIS_FAILED = -4
};

/* NOLINTEND(modernize-use-using,readability-identifier-naming,performance-enum-size) */

/* Null if `sample_rate` is not from 4,000 to 768,000 Hz, or there is no memory. */
GLOTTIS_API glottis_live* glottis_live_create(int sample_rate);
GLOTTIS_API void glottis_live_destroy(glottis_live* live);

/* How many frames a block of `count` samples may give. With 0, how many finishing may. */
GLOTTIS_API size_t glottis_live_room(const glottis_live* live, size_t count);

/* Both write 10 ms frames and return how many, or a negative code from above. A frame comes at most
 * 50 ms after its sound. Finishing gives those that remain at the end of a recording. */
GLOTTIS_API int glottis_live_push(glottis_live* live, const float* samples, size_t count,
                                  glottis_frame* frames, size_t capacity);
GLOTTIS_API int glottis_live_finish(glottis_live* live, glottis_frame* frames, size_t capacity);

/* Restarts the stream at time 0. Returns 0, or a negative code. */
GLOTTIS_API int glottis_live_reset(glottis_live* live);

#ifdef __cplusplus
}
#endif

#endif
