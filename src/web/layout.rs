//! The frame that every page has, with its styles and its script.

use std::sync::LazyLock;

use axum::http::{HeaderValue, header};
use axum::response::Response;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;

use super::links::Role;
use super::reply::{self, Document, HTML, ReadyDocument};
use super::visit::Visit;
use crate::error::Result;
use crate::kinds;
use crate::model::words::printable;
use crate::output::html::{SCRIPT, STYLES};

/// Where a page tells what a form has done. Users' text is escaped, and so never holds this.
const NOTICE: &str = r#"<div id="notice" role="status">"#;

/// What a page is, besides its content.
#[derive(Default)]
pub struct PageFrame<'a> {
    pub title: &'a str,
    /// The address at which it asks again each second, if it does.
    pub live: Option<String>,
    pub is_screen: bool,
    /// The host's section that it belongs to.
    pub section: &'a str,
}

impl PageFrame<'_> {
    pub fn around(&self, role: Option<Role>, content: Markup) -> Document {
        const OF_THE_HOST: [(&str, &str); 4] = [
            ("Start", "/start"),
            ("History", "/history"),
            ("Ratings", "/ratings"),
            ("SQL", "/sql"),
        ];
        let page = html! {
            (DOCTYPE)
            html.screen[self.is_screen] lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href="/app.css";
                    title { (printable(self.title)) }
                }
                body {
                    @if !self.is_screen {
                        nav.site aria-label="Site" {
                            a.brand href="/" { "tourney" }
                            @if role == Some(Role::Host) {
                                @for (name, path) in OF_THE_HOST { a href=(path) aria-current=[(name == self.section).then_some("page")] { (name) } }
                            }
                            @if let Some(role) = role { span.role { (role) } }
                        }
                    }
                    p #lost role="alert" hidden { "The server cannot be reached, so this may be out of date. Trying again…" }
                    (PreEscaped(NOTICE)) (PreEscaped("</div>"))
                    main data-live=[&self.live] { (content) }
                    script src="/app.js" {}
                }
            }
        };
        Document {
            media_type: HTML,
            text: page.into_string(),
        }
    }
}

pub fn with_notice(page: &str, notice: Markup) -> String {
    page.replacen(NOTICE, &format!("{NOTICE}{}", notice.0), 1)
}

pub fn refusal(role: Option<Role>, why: Markup) -> Document {
    let frame = PageFrame {
        title: "tourney",
        ..PageFrame::default()
    };
    frame.around(
        role,
        html! {
            section #refusal {
                h1 { "Not available" }
                div.refused { (why) }
                @if role.is_some() { p { a href="/" { "See what is on" } } }
            }
        },
    )
}

/// Black on white in any colour scheme, which is what cameras expect.
pub fn qr_code(link: &str, label: &str) -> Markup {
    let drawn =
        QrCode::new(link).map(|code| code.render::<svg::Color>().module_dimensions(1, 1).build());
    let drawn = drawn.unwrap_or_default();
    html! { div.code role="img" aria-label=(label) { (PreEscaped(&drawn[drawn.find("<svg").unwrap_or(0)..])) } }
}

/// `/path?name=value`.
pub fn address(path: &str, query: &[(&str, &str)]) -> String {
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(query)
        .finish();
    format!("{path}?{query}")
}

pub fn styles(visit: &Visit) -> Result<Response> {
    static ALL: LazyLock<ReadyDocument> = LazyLock::new(|| {
        // A form shows only the fields of the kind that is chosen, and needs no script for it.
        let only_own = kinds::ALL.map(|kind| format!("form:has([name=kind][value={kind}]:checked) [data-kinds]:not([data-kinds~={kind}]) {{ display: none; }}\n"));
        let own = [include_str!("app.css"), include_str!("screen.css")];
        Document {
            media_type: "text/css; charset=utf-8",
            text: STYLES.concat() + &own.concat() + &only_own.concat(),
        }
        .into()
    });
    Ok(asset(visit, &ALL))
}

pub fn script(visit: &Visit) -> Result<Response> {
    static ALL: LazyLock<ReadyDocument> = LazyLock::new(|| {
        // The first has to see the page as the server drew it.
        let text = [
            include_str!("live.js"),
            SCRIPT,
            include_str!("forms.js"),
            include_str!("screen.js"),
        ]
        .concat();
        Document {
            media_type: "text/javascript; charset=utf-8",
            text,
        }
        .into()
    });
    Ok(asset(visit, &ALL))
}

fn asset(visit: &Visit, document: &ReadyDocument) -> Response {
    let mut response = reply::send(visit, document);
    response
        .headers_mut()
        .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}
