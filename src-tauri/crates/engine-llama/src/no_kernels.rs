//! Carrel has kernels of its own only for x86.

/// Has no values.
#[derive(Debug)]
pub enum Kernels {}

impl Kernels {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn attend_with(&self, _head_size: usize) -> bool {
        match *self {}
    }

    pub fn begin(&self, _: crate::redo::Redo, _tokens: usize) {
        match *self {}
    }

    pub unsafe fn substitute(&self, _: &mut llama_cpp_sys_2::ggml_tensor) {
        match *self {}
    }
}
