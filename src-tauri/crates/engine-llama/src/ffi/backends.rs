//! ggml's back ends. A package loads those that suit the machine; other builds have them linked in.

use std::{
    ffi::{CStr, CString},
    ptr::NonNull,
    sync::Once,
};

use llama_cpp_sys_2 as sys;

use super::log;

/// Comes before any other use of the library. Only the first call counts.
pub fn initialize(gpu: bool) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        log::capture();
        if cfg!(feature = "package") {
            load_beside_the_worker(gpu);
        }
        // SAFETY: called once, before the rest of the library is used.
        unsafe { sys::llama_backend_init() };
    });
}

/// Vulkan lies in a folder of its own, so that a worker that won't use it loads no driver.
fn load_beside_the_worker(gpu: bool) {
    let path = |name| {
        CString::new(
            std::env::current_exe()
                .ok()?
                .with_file_name(name)
                .into_os_string()
                .into_encoded_bytes(),
        )
        .ok()
    };
    for folder in ["."].into_iter().chain(gpu.then_some("gpu")).filter_map(path) {
        // SAFETY: the path is a C string. A back end that can't load is passed over.
        unsafe { sys::ggml_backend_load_all_from_path(folder.as_ptr()) };
    }
}

/// The name of the first GPU, if there is one.
pub fn gpu() -> Option<String> {
    let kinds = [sys::GGML_BACKEND_DEVICE_TYPE_GPU, sys::GGML_BACKEND_DEVICE_TYPE_IGPU];
    // SAFETY: a device that is found lives for ever, and has a description.
    unsafe {
        let device =
            kinds.into_iter().find_map(|kind| NonNull::new(sys::ggml_backend_dev_by_type(kind)))?;
        Some(
            CStr::from_ptr(sys::ggml_backend_dev_description(device.as_ptr()))
                .to_string_lossy()
                .into_owned(),
        )
    }
}
