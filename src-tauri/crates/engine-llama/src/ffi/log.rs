//! Keeps llama.cpp's first error message, which is the only place where it names a cause.

use std::{
    ffi::{CStr, c_char, c_void},
    sync::{Mutex, PoisonError},
};

use llama_cpp_sys_2 as sys;

static FIRST_ERROR: Mutex<Option<String>> = Mutex::new(None);

pub fn capture() {
    // SAFETY: the callback lives for ever and uses no user data.
    unsafe { sys::llama_log_set(Some(on_log), std::ptr::null_mut()) };
}

/// The first error since the last call, without the names of the C++ functions in front of it.
pub fn take_error() -> String {
    let error = FIRST_ERROR.lock().unwrap_or_else(PoisonError::into_inner).take();
    let error = error.unwrap_or_else(|| "llama.cpp gave no reason".into());
    let is_function = |word: &&str| word.ends_with(':') && word.contains('_');
    error.split_whitespace().skip_while(is_function).collect::<Vec<_>>().join(" ")
}

unsafe extern "C" fn on_log(level: sys::ggml_log_level, text: *const c_char, _: *mut c_void) {
    if level == sys::GGML_LOG_LEVEL_ERROR && !text.is_null() {
        // SAFETY: llama.cpp passes a C string that outlives the call.
        let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
        FIRST_ERROR.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(text.into_owned());
    }
}
