//! Keeps llama.cpp's first error message, which is the only place where it names a cause.

use std::{
    cell::RefCell,
    ffi::{CStr, c_char, c_void},
    sync::{Mutex, PoisonError, mpsc::Sender},
};

use llama_cpp_sys_2 as sys;

static FIRST_ERROR: Mutex<Option<String>> = Mutex::new(None);

thread_local! {
    static LINES: RefCell<Option<Sender<String>>> = const { RefCell::new(None) };
}

/// Sends on all that llama.cpp logs on this thread during `work`.
pub fn forwarding<T>(lines: Sender<String>, work: impl FnOnce() -> T) -> T {
    LINES.set(Some(lines));
    let done = work();
    LINES.take();
    done
}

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
    if text.is_null() {
        return;
    }
    // SAFETY: llama.cpp passes a C string that outlives the call.
    let text = || unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned();
    LINES.with_borrow(|lines| lines.as_ref().map(|lines| lines.send(text())));
    if level == sys::GGML_LOG_LEVEL_ERROR {
        FIRST_ERROR.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(text);
    }
}
