//! An error in the shape that OpenAI's clients read.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use carrel_core::{Error, ErrorCode};
use serde_json::{Value, json};

#[derive(Debug)]
pub(crate) struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", message)
    }

    pub fn body(&self) -> Value {
        let kind =
            if self.status.is_server_error() { "server_error" } else { "invalid_request_error" };
        json!({ "error": { "message": self.message, "type": kind, "param": null, "code": self.code } })
    }
}

impl From<Error> for Refusal {
    fn from(Error { code, message }: Error) -> Self {
        match code {
            ErrorCode::TooLong => {
                Self::new(StatusCode::BAD_REQUEST, "context_length_exceeded", message)
            }
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "model_failed", message),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self.body())).into_response()
    }
}
