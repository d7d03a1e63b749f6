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

/// A processor that a back end drives. It lives for ever.
#[derive(Clone, Copy)]
pub struct Device(NonNull<sys::ggml_backend_device>);

/// The first one.
pub fn gpu() -> Option<Device> {
    Device::of(sys::GGML_BACKEND_DEVICE_TYPE_GPU)
        .or_else(|| Device::of(sys::GGML_BACKEND_DEVICE_TYPE_IGPU))
}

pub fn cpu() -> Option<Device> {
    Device::of(sys::GGML_BACKEND_DEVICE_TYPE_CPU)
}

impl Device {
    fn of(kind: sys::ggml_backend_dev_type) -> Option<Self> {
        // SAFETY: has no preconditions.
        NonNull::new(unsafe { sys::ggml_backend_dev_by_type(kind) }).map(Self)
    }

    pub fn name(self) -> String {
        // SAFETY: each device has a description.
        unsafe { CStr::from_ptr(sys::ggml_backend_dev_description(self.0.as_ptr())) }
            .to_string_lossy()
            .into_owned()
    }

    pub fn memory(self) -> u64 {
        let (mut free, mut total) = (0, 0);
        // SAFETY: both pointers are to a size.
        unsafe { sys::ggml_backend_dev_memory(self.0.as_ptr(), &mut free, &mut total) };
        total as u64
    }

    /// A back end that the caller must free, or null.
    pub fn start(self, threads: usize) -> sys::ggml_backend_t {
        // SAFETY: a function of that name has this type. A package can reach it in no other way.
        unsafe {
            let backend = sys::ggml_backend_dev_init(self.0.as_ptr(), std::ptr::null());
            let registry = sys::ggml_backend_dev_backend_reg(self.0.as_ptr());
            let name = c"ggml_backend_set_n_threads";
            let set_threads: sys::ggml_backend_set_n_threads_t = std::mem::transmute(
                sys::ggml_backend_reg_get_proc_address(registry, name.as_ptr()),
            );
            if let Some(set_threads) = set_threads.filter(|_| !backend.is_null()) {
                set_threads(backend, threads as i32);
            }
            backend
        }
    }
}
