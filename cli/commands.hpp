#pragma once

#include <memory>

#include "arguments.hpp"

namespace glottis::cli {

std::unique_ptr<Command> make_formants_command();
std::unique_ptr<Command> make_pitch_command();
std::unique_ptr<Command> make_closures_command();
std::unique_ptr<Command> make_source_command();
std::unique_ptr<Command> make_voice_command();
std::unique_ptr<Command> make_fit_command();
std::unique_ptr<Command> make_measure_command();
std::unique_ptr<Command> make_view_command();
std::unique_ptr<Command> make_length_command();
std::unique_ptr<Command> make_fit_length_command();
std::unique_ptr<Command> make_invert_command();
std::unique_ptr<Command> make_control_command();
std::unique_ptr<Command> make_resynth_command();
std::unique_ptr<Command> make_synth_command();
std::unique_ptr<Command> make_columns_command();

}  // namespace glottis::cli
