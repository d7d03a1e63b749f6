//! libFuzzer supplies `main`.

#![no_main]

use libfuzzer_sys::Corpus;

libfuzzer_sys::fuzz_target!(init: carrel_fuzz::set_up(), |input: &[u8]| -> Corpus {
    if carrel_fuzz::read(input) { Corpus::Keep } else { Corpus::Reject }
});
