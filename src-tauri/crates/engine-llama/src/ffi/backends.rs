//! ggml's back ends. A package loads those that suit the machine; other builds have them linked in.

use std::{
    ffi::{CStr, CString, c_int, c_void},
    mem,
    ptr::{self, NonNull},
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

/// The CPU's back end, on the calling thread alone.
#[derive(Debug)]
pub(super) struct Cpu(NonNull<sys::ggml_backend>);

impl Cpu {
    pub fn new() -> Option<Self> {
        initialize(false);
        // SAFETY: the library is initialized, and the function of that name has this type.
        unsafe {
            let cpu = Self(NonNull::new(sys::ggml_backend_init_by_type(
                sys::GGML_BACKEND_DEVICE_TYPE_CPU,
                ptr::null(),
            ))?);
            let set_threads: unsafe extern "C" fn(sys::ggml_backend_t, c_int) =
                mem::transmute(cpu.function(c"ggml_backend_set_n_threads")?);
            set_threads(cpu.as_ptr(), 1);
            Some(cpu)
        }
    }

    pub fn as_ptr(&self) -> sys::ggml_backend_t {
        self.0.as_ptr()
    }

    /// Whether the code in use has a feature, such as `AVX2`.
    pub fn has(&self, feature: &CStr) -> bool {
        let Some(list) = self.function(c"ggml_backend_get_features") else { return false };
        // SAFETY: the function of that name has this type, and its list ends with a null name.
        unsafe {
            let list: unsafe extern "C" fn(
                sys::ggml_backend_reg_t,
            ) -> *const sys::ggml_backend_feature = mem::transmute(list);
            let first = list(self.registry());
            let names = (0..).map(|at| (*first.add(at)).name).take_while(|name| !name.is_null());
            names.map(|name| CStr::from_ptr(name)).any(|name| name == feature)
        }
    }

    fn registry(&self) -> sys::ggml_backend_reg_t {
        // SAFETY: the back end is valid, and belongs to a device.
        unsafe { sys::ggml_backend_dev_backend_reg(sys::ggml_backend_get_device(self.as_ptr())) }
    }

    fn function(&self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the registry is valid, and the name is a C string.
        NonNull::new(unsafe {
            sys::ggml_backend_reg_get_proc_address(self.registry(), name.as_ptr())
        })
    }
}

impl Drop for Cpu {
    fn drop(&mut self) {
        // SAFETY: the back end is valid, and not used again.
        unsafe { sys::ggml_backend_free(self.as_ptr()) };
    }
}
