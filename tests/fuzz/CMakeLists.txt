# A build with the fuzzer instruments the whole library, and is good for nothing else.
set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_compile_options(glottis_settings INTERFACE -gline-tables-only -UNDEBUG ${sanitizers})
target_link_options(glottis_settings INTERFACE ${sanitizers})

add_executable(fuzz_parsers parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE glottis_internal)
target_compile_options(fuzz_parsers PRIVATE -O1)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
