#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <utility>

namespace glottis::test {

/// Checks a RapidCheck property on a fixed seed, so failures reproduce. RC_PARAMS overrides it.
template <class Property>
void check_property(Property property) {
  ::setenv("RC_PARAMS", "seed=1 max_success=200", 0);
  EXPECT_TRUE(rc::check(std::move(property)));
}

}  // namespace glottis::test
