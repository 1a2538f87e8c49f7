//! From a request to a visit, and from its reply to a response.
//!
//! The room has one path, which is its code. Every link is a query on that path, so that it works
//! under any address that a proxy gives it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Form, Router};

use super::clerk::Hatch;
use super::meter::{Caller, Meter};
use super::pages;
use super::visit::{Reply, Visit};
use crate::casework::classroom::SeatKey;
use crate::limits;

type Fields = HashMap<String, String>;

/// Half a year, in seconds: a panel's rounds may be weeks apart.
const LIFE_OF_A_COOKIE: u32 = 183 * 24 * 60 * 60;

pub struct Routes {
    /// Hashed as a seat's key is, so that the time taken to compare it says nothing.
    code: SeatKey,
    cookie: String,
    hatch: Hatch,
    meter: Mutex<Meter>,
}

impl Routes {
    pub fn new(code: &str, cookie: String, hatch: Hatch) -> Self {
        Self {
            code: SeatKey::of(code),
            cookie,
            hatch,
            meter: Mutex::default(),
        }
    }

    pub fn router(self) -> Router {
        let routes = Arc::new(self);
        Router::new()
            .fallback(get(look).post(send).with_state(Arc::clone(&routes)))
            .layer(DefaultBodyLimit::max(limits::REQUEST.most))
            .layer(middleware::from_fn_with_state(routes, guard))
    }

    fn secret_in<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        let cookies = headers.get_all(header::COOKIE).into_iter();
        let cookies = cookies.filter_map(|it| it.to_str().ok());
        let mut pairs = cookies.flat_map(|it| it.split(';')).map(str::trim);
        pairs.find_map(|pair| pair.strip_prefix(&self.cookie)?.strip_prefix('='))
    }

    fn allows(&self, headers: &HeaderMap, peer: IpAddr) -> bool {
        let key = self.secret_in(headers).map(SeatKey::of);
        let key = key.filter(|key| self.hatch.board().is_seated(key));
        let caller = key.map_or(Caller::Stranger(peer), Caller::Member);
        let mut meter = self.meter.lock().unwrap_or_else(PoisonError::into_inner);
        meter.allows(caller, Instant::now())
    }

    /// A phone is given its secret before it joins, so that a join whose reply is lost can be sent
    /// again.
    async fn visit(&self, headers: &HeaderMap, query: &Fields, sent: Option<Fields>) -> Response {
        let held = self.secret_in(headers).map(str::to_owned);
        let Ok(secret) = held.map_or_else(SeatKey::secret, Ok) else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let visit = Visit {
            key: SeatKey::of(&secret),
            at: query.get("q").cloned(),
            sent,
        };
        let cookie = format!(
            "{}={secret}; Max-Age={LIFE_OF_A_COOKIE}; Path=/; HttpOnly; SameSite=Lax",
            self.cookie
        );
        let response = match self
            .hatch
            .ask(move |classroom| visit.reply(classroom))
            .await
        {
            Ok(Reply::Page(page)) => Html(page).into_response(),
            Ok(Reply::Refusal(page)) => {
                (StatusCode::UNPROCESSABLE_ENTITY, Html(page)).into_response()
            }
            Ok(Reply::GoTo(at)) => Redirect::to(&format!("?q={at}")).into_response(),
            // The cause may name a file, so it goes to the instructor alone.
            Err(_) => (StatusCode::SERVICE_UNAVAILABLE, Html(pages::not_saved())).into_response(),
        };
        ([(header::SET_COOKIE, cookie)], response).into_response()
    }
}

async fn guard(
    State(routes): State<Arc<Routes>>,
    Extension(peer): Extension<IpAddr>,
    request: Request,
    next: Next,
) -> Response {
    let code = request.uri().path().trim_matches('/').to_lowercase();
    let mut response = if !routes.allows(request.headers(), peer) {
        let words = "Too many requests. Wait a moment, and try again.";
        let wait = [(header::RETRY_AFTER, "2")];
        (StatusCode::TOO_MANY_REQUESTS, wait, words).into_response()
    } else if SeatKey::of(&code) != routes.code {
        let words = "There is nothing here. Check the address on the screen.";
        (StatusCode::NOT_FOUND, words).into_response()
    } else {
        next.run(request).await
    };
    let safeguards: [(HeaderName, &'static str); 4] = [
        (header::CONTENT_SECURITY_POLICY, &pages::POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in safeguards {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn look(
    State(routes): State<Arc<Routes>>,
    headers: HeaderMap,
    Query(query): Query<Fields>,
) -> Response {
    if query.contains_key("turn") {
        return routes.hatch.board().turn.clone().into_response();
    }
    routes.visit(&headers, &query, None).await
}

async fn send(
    State(routes): State<Arc<Routes>>,
    headers: HeaderMap,
    Query(query): Query<Fields>,
    Form(sent): Form<Fields>,
) -> Response {
    routes.visit(&headers, &query, Some(sent)).await
}
