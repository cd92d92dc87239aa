#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "glottis/core/random.hpp"
#include "glottis/core/signal.hpp"
#include "glottis/core/statistics.hpp"

namespace glottis::test {

/// Matches a callable that throws `Error` with `text` in its message.
inline auto fails_with(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

inline Signal sine(double frequency, double seconds, int sample_rate) {
  Signal sound{.samples = Eigen::ArrayXf(std::lround(seconds * sample_rate)), .rate = sample_rate};
  for (Index n = 0; n < sound.size(); ++n) {
    sound.samples[n] =
        static_cast<float>(std::sin(2 * kPi * frequency * static_cast<double>(n) / sample_rate));
  }
  return sound;
}

inline Eigen::ArrayXf noise(Index size, std::uint64_t seed) {
  Random random(seed);
  return Eigen::ArrayXf::NullaryExpr(size, [&] { return static_cast<float>(random.normal()); });
}

inline double compute_rms(const Eigen::ArrayXf& samples) {
  return std::sqrt(samples.cast<double>().square().mean());
}

/// White Gaussian noise with a variance of 1.
inline Signal make_noise_signal(Index size, int sample_rate = 16000) {
  return {.samples = noise(size, 1), .rate = sample_rate};
}

inline Signal make_constant_signal(float value, Index size, int sample_rate) {
  return {.samples = Eigen::ArrayXf::Constant(size, value), .rate = sample_rate};
}

inline Signal apply_gain(Signal sound, float gain) {
  sound.samples *= gain;
  return sound;
}

/// NaN if any value is NaN, which Eigen's plain `maxCoeff` does not guarantee.
template <class Derived>
double compute_max_magnitude(const Eigen::ArrayBase<Derived>& values) {
  return values.abs().template maxCoeff<Eigen::PropagateNaN>();
}

/// A directory that is removed with the object.
class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    std::string name = (std::filesystem::temp_directory_path() / "glottis-XXXXXX").string();
    require(::mkdtemp(name.data()) != nullptr, "mkdtemp failed for {}", name);
    directory_ = name;
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return directory_; }
  std::filesystem::path operator/(const std::string& name) const { return directory_ / name; }

  std::filesystem::path write(const std::string& name, const std::string& bytes) {
    std::filesystem::create_directories((directory_ / name).parent_path());
    std::ofstream(directory_ / name, std::ios::binary) << bytes;
    return directory_ / name;
  }

 private:
  std::filesystem::path directory_;
};

std::string read_bytes(const std::filesystem::path& path);

}  // namespace glottis::test
