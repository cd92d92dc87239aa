#include <cstdlib>
#include <exception>

#include "commands.hpp"
#include "console.hpp"
#include "glottis/core/simd.hpp"
#include "platform/system.hpp"

int main(int argc, char** argv) try {
  using namespace glottis::cli;
  glottis::retain_freed_memory();
  if (std::getenv("GLOTTIS_NO_AVX512") != nullptr) glottis::simd::avoid_avx512();
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {make_formants_command, make_pitch_command, make_closures_command, make_source_command,
        make_voice_command, make_fit_command, make_measure_command, make_view_command,
        make_length_command, make_fit_length_command, make_invert_command, make_control_command,
        make_resynth_command, make_synth_command, make_columns_command}) {
    commands.push_back(make());
  }
  return dispatch(commands, argc, argv);
} catch (const glottis::cli::UsageError& error) {
  glottis::cli::print_message(error.what());
  return glottis::cli::kExitUsage;
} catch (const std::exception& error) {
  glottis::cli::print_message(error.what());
  return glottis::cli::kExitFailure;
}
