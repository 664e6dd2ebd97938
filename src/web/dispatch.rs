//! From a request to its handler, through the checks that every route shares.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use tower_http::csrf::CsrfLayer;

use super::address::is_own_host;
use super::app::App;
use super::form::WebForm;
use super::lanes::LaneQueue;
use super::links::Role;
use super::reply::{self, ReadyDocument, cookie, refuse};
use super::routes::{Draw, Handler, ROUTES, Route};
use super::visit::Visit;
use crate::error::Result;

/// Only the host may send a file, or text as long as a query or a list of names.
pub const MOST_HOST_BYTES: usize = 4_000_000;
const MOST_SCORER_BYTES: usize = 16_000;
const TIME_TO_SEND: Duration = Duration::from_secs(60);

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; img-src data:; style-src 'self' 'unsafe-inline'; script-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    // With `no-referrer`, a form's `Origin` is `null`, and every post but to localhost is refused.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // So a browser sends no ETag of its own accord, and a request with one is a page that asks again.
    ("cache-control", "no-store"),
];

/// `queues` are by lane.
pub fn router(app: &Arc<App>, queues: &[LaneQueue]) -> Router {
    let add = |router: Router, route: &'static Route| {
        let method = match route.handler {
            Handler::Post(..) => MethodFilter::POST,
            Handler::Live(_) | Handler::Get(_) | Handler::Fetch(_) => MethodFilter::GET,
        };
        let (app, queue) = (app.clone(), queues[route.lane as usize].clone());
        router.route(
            route.path,
            on(method, move |request| answer(app, queue, route, request)),
        )
    };
    let not_here = || async { refuse(StatusCode::NOT_FOUND, None, "There is no such page.") };
    let from_elsewhere = |_| {
        refuse(
            StatusCode::FORBIDDEN,
            None,
            "That form was sent from another site, so nothing was done.",
        )
    };
    let routes = ROUTES
        .iter()
        .fold(Router::new(), add)
        .fallback(not_here)
        .method_not_allowed_fallback(not_here);
    // Around the whole, since the guard may change the path.
    Router::new()
        .fallback_service(routes)
        .layer(CsrfLayer::new().with_rejection_response(from_elsewhere))
        .layer(from_fn_with_state(app.clone(), guard))
}

async fn guard(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| host.to_str().ok());
    let mut response = if host.is_some_and(|host| is_own_host(host, &app.machine)) {
        // The router knows no endings, so `/battles/1.json` goes to `/battles/1/json`.
        let stem = request
            .uri()
            .path()
            .strip_suffix(".json")
            .filter(|stem| stem.matches('/').count() == 2);
        if let Some(Ok(uri)) = stem.map(|stem| format!("{stem}/json").parse::<Uri>()) {
            *request.uri_mut() = uri;
        }
        next.run(request).await
    } else {
        refuse(
            StatusCode::FORBIDDEN,
            None,
            "This server does not answer to that name. Use the address in your link.",
        )
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn answer(
    app: Arc<App>,
    queue: LaneQueue,
    route: &'static Route,
    request: Request,
) -> Response {
    let (mut parts, body) = request.into_parts();
    let Ok(links) = app.links.read() else {
        return refuse(
            StatusCode::SERVICE_UNAVAILABLE,
            None,
            "The links cannot be read. The host has to start the server again.",
        );
    };
    let role = cookie(&parts.headers, &app.cookie).and_then(|secret| links.role_of(secret));
    if let Some(needed) = route.least.filter(|needed| role < Some(*needed)) {
        let why = match role {
            None => {
                "You need a link to see this. Ask the host for one, or scan the code on the screen."
                    .to_owned()
            }
            Some(role) => format!("This needs the {needed}'s link, and yours is the {role}'s."),
        };
        return refuse(StatusCode::FORBIDDEN, role, &why);
    }
    let Ok(params) = RawPathParams::from_request_parts(&mut parts, &()).await else {
        return refuse(StatusCode::NOT_FOUND, role, "There is no such page.");
    };
    let (uri, headers) = (parts.uri.clone(), parts.headers.clone());
    let most = if role == Some(Role::Host) {
        MOST_HOST_BYTES
    } else {
        MOST_SCORER_BYTES
    };
    let reading = WebForm::read(Request::from_parts(parts, body), most);
    let form = match tokio::time::timeout(TIME_TO_SEND, reading).await {
        Ok(Ok(form)) => form,
        Ok(Err(status @ StatusCode::PAYLOAD_TOO_LARGE)) => {
            let most = indicatif::DecimalBytes(most as u64);
            return refuse(
                status,
                role,
                &format!("That is more than the {most} that a page takes, so nothing was done."),
            );
        }
        _ => {
            return refuse(
                StatusCode::BAD_REQUEST,
                role,
                "The form did not arrive whole, so nothing was done. Send it again.",
            );
        }
    };
    let visit = Visit::new(
        app.clone(),
        links,
        role,
        uri,
        headers,
        params.iter().collect(),
        form,
    );
    let answered = queue.run(move || handle(route, visit)).await;
    answered.unwrap_or_else(|| {
        refuse(
            StatusCode::SERVICE_UNAVAILABLE,
            role,
            "The server is stopping.",
        )
    })
}

fn handle(route: &Route, mut visit: Visit) -> Response {
    match visit.admit_to_battle() {
        Ok(true) => {}
        // The same words for one that is not shared, which would otherwise be known to exist.
        Ok(false) => {
            return refuse(
                StatusCode::NOT_FOUND,
                visit.role,
                "There is no such battle, or it is not shared.",
            );
        }
        Err(error) => return reply::failure(&visit, &error, None),
    }
    let (answered, form_page) = match route.handler {
        Handler::Live(draw) => (live(route, &visit, draw), None),
        Handler::Get(draw) => (
            draw(&visit).map(|document| reply::send(&visit, &document.into())),
            None,
        ),
        Handler::Fetch(act) => (act(&visit), None),
        Handler::Post(act, draw) => (act(&visit), Some(draw)),
    };
    answered.unwrap_or_else(|error| reply::failure(&visit, &error, form_page))
}

fn live(route: &Route, visit: &Visit, draw: Draw) -> Result<Response> {
    let common = visit.for_everyone(route.path.ends_with("/print"))?;
    let key = format!(
        "{:?} {} {:?} {:?}",
        visit.role, route.path, common.params.fields, common.form.fields
    );
    // A page that asks again need not wait while a newer one is drawn for another.
    let document =
        visit
            .app
            .documents
            .get(&key, &visit.stamp()?, visit.is_asking_again(), || {
                let document = ReadyDocument::from(draw(&common)?);
                let bytes = document.bytes();
                Ok((document, bytes))
            })?;
    Ok(reply::send(visit, &document))
}
