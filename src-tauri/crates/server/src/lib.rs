//! OpenAI's API for other programs: on loopback, behind a token, and with no access to the vault.

mod error;
mod reply;
mod request;
mod stops;
mod token;

use std::{io, net::Ipv4Addr, sync::Arc};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Request, State, rejection::BytesRejection},
    http::{StatusCode, header},
    middleware::{self, Next},
    response::Response,
    routing::{get, post},
};
use carrel_core::{Carrel, Options};
use error::Refusal;
use request::Kind;
use serde_json::{Value, json};
pub use token::Token;
use tokio::net::TcpListener;

#[derive(Debug)]
pub struct Server {
    pub carrel: Arc<Carrel>,
    /// For whatever a request leaves open.
    pub options: Options,
    pub token: Token,
}

/// Port zero is any that is free.
pub async fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await
}

impl Server {
    pub async fn run(self, listener: TcpListener) -> io::Result<()> {
        let server = Arc::new(self);
        let answering = |kind| {
            post(
                move |State(server): State<Arc<Self>>, body: Result<Bytes, BytesRejection>| async move {
                    reply::answer(server, kind, body.map_err(request::unreadable)?).await
                },
            )
        };
        let routes = Router::new()
            .route("/v1/models", get(models))
            .route("/v1/chat/completions", answering(Kind::Chat))
            .route("/v1/completions", answering(Kind::Text))
            .fallback(async || {
                Refusal::new(
                    StatusCode::NOT_FOUND,
                    "unknown_url",
                    "Carrel serves /v1/models, /v1/chat/completions and /v1/completions.",
                )
            })
            .layer(DefaultBodyLimit::max(request::MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(Arc::clone(&server), admit))
            .with_state(server);
        axum::serve(listener, routes).await
    }
}

/// A web page can reach loopback, but has no token, and gets no CORS header to read an answer by.
async fn admit(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let header = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|it| it.to_str().ok()?.split_once(' '));
    match header {
        Some((scheme, given))
            if scheme.eq_ignore_ascii_case("bearer") && server.token.matches(given.trim()) =>
        {
            Ok(next.run(request).await)
        }
        _ => Err(Refusal::new(
            StatusCode::UNAUTHORIZED,
            "invalid_api_key",
            "Give the token that `carrel serve` printed, as the API key.",
        )),
    }
}

async fn models(State(server): State<Arc<Server>>) -> Result<Json<Value>, Refusal> {
    let installed = server
        .carrel
        .models
        .list()?
        .models
        .into_iter()
        .filter(|it| it.path.is_some())
        .map(|it| it.id);
    let named =
        server.options.model.clone().filter(|name| !server.carrel.models.is_installed(name));
    let describe = |id| json!({ "id": id, "object": "model", "created": 0, "owned_by": "carrel" });
    Ok(Json(
        json!({ "object": "list", "data": Vec::from_iter(named.into_iter().chain(installed).map(describe)) }),
    ))
}
