#pragma once

/// Marks a compiled function or class as part of the API. The shared library exports nothing else.
#define GLOTTIS_API __attribute__((visibility("default")))
