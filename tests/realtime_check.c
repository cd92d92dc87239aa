/* Uses the C interface from C, and counts every allocation and lock between create and destroy. It
 * is a program of its own because it stands in for glibc's allocator. */

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): glibc's names */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include "glottis/glottis.h"

static volatile int calls;

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* old, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

void* malloc(size_t size) { return ++calls, __libc_malloc(size); }
void* calloc(size_t count, size_t size) { return ++calls, __libc_calloc(count, size); }
void* realloc(void* old, size_t size) { return ++calls, __libc_realloc(old, size); }
void* memalign(size_t alignment, size_t size) { return ++calls, __libc_memalign(alignment, size); }
void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }
int posix_memalign(void** out, size_t alignment, size_t size) {
  return !(*out = memalign(alignment, size));
}

int pthread_mutex_lock(pthread_mutex_t* mutex) {
  static int (*lock)(pthread_mutex_t*);
  if (!lock) *(void**)&lock = dlsym(RTLD_NEXT, "pthread_mutex_lock");
  return ++calls, lock(mutex);
}

#define CHECK(condition) \
  if (!(condition)) return printf("at %d Hz: %s is false\n", rate, #condition), 1

static float samples[3 * 192000];
static glottis_frame frames[400];

/* A second each of pulses through a resonance at 600 Hz, of noise, and of silence. */
static void make_sound(int rate) {
  const double radius = exp(-M_PI * 80 / rate);
  unsigned noise = 1;
  for (int n = 2; n < 3 * rate; ++n) {
    noise = noise * 1664525U + 1013904223U;
    const double input = n < rate ? n % (rate / 125) == 0 : n < 2 * rate ? noise / 4e9 - 0.5 : 0;
    samples[n] = (float)(input + 2 * radius * cos(2 * M_PI * 600 / rate) * samples[n - 1] -
                         radius * radius * samples[n - 2]);
  }
}

static int check(int rate) {
  make_sound(rate);
  calls = 0;
  glottis_live* live = glottis_live_create(rate);
  CHECK(live != NULL && calls > 0);
  calls = 0;
  for (size_t longest = 7; longest < 100000; longest *= 10) {
    int made = 0;
    for (size_t done = 0, count = 0; done < 3U * rate; done += count) {
      count = 1 + (done * 7919) % longest;
      if (count > 3U * rate - done) count = 3U * rate - done;
      const size_t room = glottis_live_room(live, count);
      const int given = glottis_live_push(live, samples + done, count, frames + made, room);
      CHECK(given >= 0 && (size_t)given <= room);
      made += given;
    }
    const int rest = glottis_live_finish(live, frames + made, glottis_live_room(live, 0));
    CHECK(made + rest == 300 && (size_t)rest <= glottis_live_room(live, 0));
    CHECK(frames[50].voiced && fabs(frames[50].f0 - 125) < 2 && isnan(frames[290].frequency[0]));
    CHECK(glottis_live_push(live, samples, 1, frames, 9) == GLOTTIS_FINISHED);
    CHECK(glottis_live_reset(live) == 0);
  }
  const float bad = NAN;
  CHECK(glottis_live_push(live, &bad, 1, frames, 9) == GLOTTIS_BAD_SAMPLE);
  CHECK(glottis_live_push(live, samples, rate, frames, 9) == GLOTTIS_BAD_ARGUMENT);
  CHECK(glottis_live_push(NULL, samples, 1, frames, 9) == GLOTTIS_BAD_ARGUMENT);
  CHECK(calls == 0);
  glottis_live_destroy(live);
  return 0;
}

int main(void) {
  return glottis_live_create(0) != NULL || check(8000) || check(16000) || check(22050) ||
         check(44100) || check(48000) || check(192000);
}
