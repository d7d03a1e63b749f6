//! libFuzzer supplies `main`.

#![no_main]

libfuzzer_sys::fuzz_target!(init: carrel_fuzz::set_up(), |input: &[u8]| carrel_fuzz::read(input));
