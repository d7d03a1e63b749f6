//! A loaded GGUF file: its weights, metadata and vocabulary.

use std::{
    ffi::{CStr, CString, c_char},
    path::Path,
    ptr::{self, NonNull},
};

use carrel_engine::{EngineError, Load, Result, Token};
use llama_cpp_sys_2 as sys;

use super::{backends, log};
use crate::kernels::Kernels;

#[derive(Debug)]
pub struct Weights {
    model: NonNull<sys::llama_model>,
    /// Owned by `model`.
    vocabulary: *const sys::llama_vocab,
    placement: Placement,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Gpu,
    /// Read into memory, in the layout that ggml multiplies fastest on this CPU.
    Repacked,
    /// Used where they lie in the file, as Carrel's own kernels use them. A mixture always is, on a
    /// CPU, so that its sums are the same with and without `Streamed`.
    Mapped,
    /// Mapped, with experts brought in as they are needed.
    Streamed,
}

impl Placement {
    pub fn of(request: &Load) -> Self {
        backends::initialize(request.gpu);
        match request {
            Load { streaming: Some(_), .. } => Self::Streamed,
            _ if request.gpu && backends::gpu().is_some() => Self::Gpu,
            _ if request.has_experts || Kernels::new().is_some() => Self::Mapped,
            _ => Self::Repacked,
        }
    }
}

impl Weights {
    pub fn load(path: &Path, placement: Placement) -> Result<Self> {
        backends::initialize(placement == Placement::Gpu);
        let path = c_path(path)?;
        // SAFETY: has no preconditions. The defaults put every layer on a GPU if there is one.
        let mut params = unsafe { sys::llama_model_default_params() };
        let mut no_devices = [ptr::null_mut()];
        match placement {
            Placement::Gpu if cfg!(target_os = "macos") => {}
            // A mapping would stay resident beside the copy.
            Placement::Gpu | Placement::Repacked => params.load_mode = sys::LLAMA_LOAD_MODE_NONE,
            Placement::Mapped | Placement::Streamed => {
                params.load_mode = sys::LLAMA_LOAD_MODE_MMAP;
                params.use_extra_bufts = false;
            }
        }
        if placement != Placement::Gpu {
            params.devices = no_devices.as_mut_ptr();
        }
        if placement == Placement::Streamed {
            super::experts::leave_on_disk();
        }
        // SAFETY: `path` and the list of devices outlive the call.
        let model = unsafe { sys::llama_model_load_from_file(path.as_ptr(), params) };
        let model = NonNull::new(model).ok_or_else(|| EngineError::Model(log::take_error()))?;
        // SAFETY: `model` is valid.
        let vocabulary = unsafe { sys::llama_model_get_vocab(model.as_ptr()) };
        let weights = Self { model, vocabulary, placement };

        // SAFETY: both pointers are valid.
        let (tokenizer, has_encoder) = unsafe {
            (sys::llama_vocab_type(vocabulary), sys::llama_model_has_encoder(model.as_ptr()))
        };
        if tokenizer == sys::LLAMA_VOCAB_TYPE_NONE {
            return Err(EngineError::Model("the file holds no tokenizer".into()));
        }
        if has_encoder || tokenizer == sys::LLAMA_VOCAB_TYPE_WPM {
            return Err(EngineError::Model(
                "it is an encoder, not a model that writes text".into(),
            ));
        }
        Ok(weights)
    }

    pub(super) fn as_ptr(&self) -> *mut sys::llama_model {
        self.model.as_ptr()
    }

    pub fn placement(&self) -> Placement {
        self.placement
    }

    pub fn bits_per_weight(&self) -> f64 {
        // SAFETY: the model is valid.
        let (bytes, weights) = unsafe {
            (sys::llama_model_size(self.as_ptr()), sys::llama_model_n_params(self.as_ptr()))
        };
        8.0 * bytes as f64 / weights as f64
    }

    pub fn trained_context(&self) -> usize {
        // SAFETY: the model is valid.
        unsafe { sys::llama_model_n_ctx_train(self.as_ptr()) }.max(0) as usize
    }

    /// The length of one head's keys, if its values have the same.
    pub fn head_size(&self) -> Option<usize> {
        let architecture: String = self.metadata(c"general.architecture")?;
        // SAFETY: the model is valid.
        let (width, heads) = unsafe {
            (sys::llama_model_n_embd(self.as_ptr()), sys::llama_model_n_head(self.as_ptr()))
        };
        let length = |of: &str| {
            let stated =
                self.metadata(&CString::new(format!("{architecture}.attention.{of}_length")).ok()?);
            stated.or_else(|| width.checked_div(heads)?.try_into().ok())
        };
        length("key").filter(|&keys| length("value") == Some(keys))
    }

    pub fn is_recurrent(&self) -> bool {
        // SAFETY: the model is valid.
        unsafe {
            sys::llama_model_is_recurrent(self.as_ptr())
                || sys::llama_model_is_hybrid(self.as_ptr())
        }
    }

    pub fn template(&self) -> Option<String> {
        // SAFETY: the model is valid, and owns the string that it returns.
        unsafe { owned(sys::llama_model_chat_template(self.as_ptr(), ptr::null())) }
    }

    /// A short metadata value, such as a number.
    pub fn metadata<T: std::str::FromStr>(&self, key: &CStr) -> Option<T> {
        let mut buffer = [0 as c_char; 64];
        // SAFETY: at most `buffer.len()` bytes are written, the last of them a zero.
        unsafe {
            sys::llama_model_meta_val_str(
                self.as_ptr(),
                key.as_ptr(),
                buffer.as_mut_ptr(),
                buffer.len(),
            );
            owned(buffer.as_ptr())?.parse().ok()
        }
    }

    pub fn vocabulary_size(&self) -> usize {
        // SAFETY: the vocabulary is valid.
        unsafe { sys::llama_vocab_n_tokens(self.vocabulary) }.max(0) as usize
    }

    pub fn bos(&self) -> Option<Token> {
        // SAFETY: the vocabulary is valid.
        unsafe { sys::llama_vocab_bos(self.vocabulary) }.try_into().ok()
    }

    pub fn eos(&self) -> Option<Token> {
        // SAFETY: the vocabulary is valid.
        unsafe { sys::llama_vocab_eos(self.vocabulary) }.try_into().ok()
    }

    pub fn adds_bos(&self) -> bool {
        // SAFETY: the vocabulary is valid.
        unsafe { sys::llama_vocab_get_add_bos(self.vocabulary) }
    }

    pub fn ends_reply(&self, token: Token) -> bool {
        // SAFETY: the vocabulary is valid, and this only looks the id up in a set.
        unsafe { sys::llama_vocab_is_eog(self.vocabulary, token as i32) }
    }

    /// Whether the tokenizer matches this token's text whole.
    pub fn is_marker(&self, token: Token) -> bool {
        let kinds = sys::LLAMA_TOKEN_ATTR_CONTROL
            | sys::LLAMA_TOKEN_ATTR_USER_DEFINED
            | sys::LLAMA_TOKEN_ATTR_UNKNOWN;
        self.has_attribute(token, kinds)
    }

    /// Whether this marker takes the white space before it as part of itself.
    pub fn swallows_space(&self, token: Token) -> bool {
        self.has_attribute(token, sys::LLAMA_TOKEN_ATTR_LSTRIP)
    }

    fn has_attribute(&self, token: Token, any_of: sys::llama_token_attr) -> bool {
        // SAFETY: the vocabulary is valid, and the id is within it.
        self.has(token)
            && unsafe { sys::llama_vocab_get_attr(self.vocabulary, token as i32) } & any_of != 0
    }

    pub(super) fn has(&self, token: Token) -> bool {
        (token as usize) < self.vocabulary_size()
    }

    pub fn encode(&self, text: &str) -> Result<Vec<Token>> {
        let too_long = || EngineError::Failed("the text is too long to tokenize".into());
        let length = i32::try_from(text.len()).map_err(|_| too_long())?;
        fill(text.len() / 2 + 8, |tokens: *mut Token, capacity| {
            // SAFETY: `text` has `length` bytes, and `tokens` room for `capacity` 32-bit ids.
            unsafe {
                sys::llama_tokenize(
                    self.vocabulary,
                    text.as_ptr().cast(),
                    length,
                    tokens.cast(),
                    capacity,
                    false,
                    true,
                )
            }
        })
        .ok_or_else(too_long)
    }

    pub fn piece(&self, token: Token) -> Vec<u8> {
        if !self.has(token) {
            return Vec::new();
        }
        fill(32, |bytes: *mut u8, capacity| {
            // SAFETY: the id is within the vocabulary, and `bytes` has room for `capacity`.
            unsafe {
                sys::llama_token_to_piece(
                    self.vocabulary,
                    token as i32,
                    bytes.cast(),
                    capacity,
                    0,
                    true,
                )
            }
        })
        .unwrap_or_default()
    }
}

impl Drop for Weights {
    fn drop(&mut self) {
        // SAFETY: a `Context` owns its `Weights`, and frees itself first.
        unsafe { sys::llama_model_free(self.as_ptr()) };
    }
}

pub(super) fn c_path(path: &Path) -> Result<CString> {
    CString::new(path.as_os_str().as_encoded_bytes())
        .map_err(|_| EngineError::Model("the model's path holds a zero byte".into()))
}

/// Calls a function that returns the count it wrote, or minus the count it needs.
fn fill<T: Clone + Default>(guess: usize, write: impl Fn(*mut T, i32) -> i32) -> Option<Vec<T>> {
    let mut buffer = vec![T::default(); guess];
    let mut count = write(buffer.as_mut_ptr(), i32::try_from(guess).ok()?);
    if count < 0 {
        let needed = count.checked_neg()?;
        buffer.resize(needed as usize, T::default());
        count = write(buffer.as_mut_ptr(), needed);
    }
    buffer.truncate(usize::try_from(count).ok()?);
    Some(buffer)
}

/// # Safety
/// `text` is null or a C string.
unsafe fn owned(text: *const c_char) -> Option<String> {
    // SAFETY: by this function's contract.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}
