// Prints the F1 of each voiced frame of standard input: raw floats at 16 kHz.

#include <glottis/formants/formants.hpp>
#include <iostream>

int main() try {
  std::vector<float> samples;
  for (float sample = 0; std::cin.read(reinterpret_cast<char*>(&sample), sizeof sample);)
    samples.push_back(sample);
  for (const auto& frame : glottis::track_formants({.samples = samples, .rate = 16000})) {
    if (frame.voiced) std::cout << frame.formants[0].frequency << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
