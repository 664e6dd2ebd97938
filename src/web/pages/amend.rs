//! The forms that change a tournament under way, and the way of every entry to the record.

use axum::response::Response;
use maud::{Markup, html};

use crate::actions::find::BattleRef;
use crate::actions::{FrontEnd, enter};
use crate::error::{Error, Result};
use crate::kinds::{AmendmentRequest, Battle, EntryRequest, Line, Overview};
use crate::message::Setting;
use crate::model::{FighterRef, read_points};
use crate::store::Access;
use crate::web::form::{WebForm, field_of};
use crate::web::reply;
use crate::web::visit::Visit;
use crate::web::wording::label;

/// A field of an amendment's form, with its label.
#[derive(Clone, Copy)]
enum Blank {
    /// It offers the entrants' names.
    Entrant(&'static str),
    /// With its name, and what holds if it is left empty.
    Other(&'static str, &'static str, &'static str),
}

const AMENDMENTS: [(Setting, &[Blank]); 11] = {
    use Blank::*;
    [
        (
            Setting::Add,
            &[
                Other("Name", "fighter", ""),
                Other("Points for the rounds missed", "points", "0"),
            ],
        ),
        (
            Setting::Absent,
            &[
                Entrant("Who"),
                Other("Round", "round", "the next to be paired"),
                Other("Points", "points", "0"),
            ],
        ),
        (Setting::Withdraw, &[Entrant("Who")]),
        (Setting::Rejoin, &[Entrant("Who")]),
        (
            Setting::Rename,
            &[Entrant("Who"), Other("New name", "fighter", "")],
        ),
        (Setting::Swap, &[Entrant("Who"), Entrant("With whom")]),
        (Setting::Avoid, &[Entrant("Who"), Entrant("And who")]),
        (
            Setting::Adjust,
            &[
                Entrant("Who"),
                Other("Points, with a minus to take them", "points", ""),
                Other("Why", "why", ""),
            ],
        ),
        (
            Setting::Order,
            &[
                Entrant("First"),
                Entrant("Second"),
                Entrant("Third"),
                Entrant("Fourth"),
            ],
        ),
        (Setting::Void, &[Entrant("Who")]),
        (Setting::Rounds, &[Other("Rounds in all", "rounds", "")]),
    ]
};

/// `seen` lets the record refuse a form that later entries have outdated.
fn form(battle: &Battle, what: &str, content: Markup) -> Markup {
    html! {
        form id={ "amend-" (what) } method="post" action={ "/battles/" (battle.id) "/amend" } data-stays autocomplete="off" {
            input type="hidden" name="what" value=(what);
            input type="hidden" name="seen" value=(battle.steps) data-follows;
            (content)
        }
    }
}

/// For an entry that needs no more said.
pub fn button(battle: &Battle, what: &str, words: &str) -> Markup {
    form(battle, what, html! { button { (words) } })
}

pub fn forms(battle: &Battle, overview: &Overview, sent: &WebForm) -> Markup {
    let folded = |setting: Setting, blanks: &[Blank]| {
        let (what, title) = (field_of(setting), label(setting).unwrap_or_default());
        let is_sent = sent.text("what") == Some(&what);
        let mut fighters = sent.typed("fighter");
        let fields = html! { div.fields { @for blank in blanks {
            @let (words, name, usual, list) = match *blank {
                Blank::Entrant(words) => (words, "fighter", "", Some("entrants")),
                Blank::Other(words, name, usual) => (words, name, usual, None),
            };
            @let value = if name == "fighter" { fighters.next() } else { sent.text(name) };
            label.entry { span { (words) } input name=(name) value=[value.filter(|_| is_sent)] placeholder=(usual) list=[list]; }
        } } button { "Enter" } };
        html! { details id={ "folded-" (what) } open[is_sent] data-parts { summary { (title) } (form(battle, &what, fields)) } }
    };
    html! {
        section #amendments {
            h2 { "Change the tournament" }
            @if let Some(round) = overview.waiting_round() { (button(battle, "pair", &format!("Pair round {round}"))) }
            @if let Some(round) = overview.round_to_pair_anew() {
                details #folded-pair data-parts {
                    summary { "Pair round " (round) " anew" }
                    p { "Its pairs are announced, and stand until you ask for others." }
                    (button(battle, "pair", "Pair anew"))
                }
            }
            @for (setting, blanks) in AMENDMENTS { @if overview.offers(setting) { (folded(setting, blanks)) } }
            datalist #entrants { @for entrant in &overview.entrants { option value=(entrant.name) {} } }
        }
    }
}

pub fn enter(visit: &Visit) -> Result<Response> {
    let request = EntryRequest::AsOf(visit.form.id("seen")?, request(&visit.form)?.into());
    submit(visit, &request)?;
    Ok(reply::done(
        visit,
        &format!("/battles/{}", visit.battle_id()?),
    ))
}

fn request(form: &WebForm) -> Result<EntryRequest> {
    use AmendmentRequest::*;
    let fighters = form
        .all("fighter")
        .map(|name| name.parse().map_err(Error::usage));
    let fighters: Vec<FighterRef> = fighters.collect::<Result<_>>()?;
    let lacks = |what| Error::usage(format!("the form lacks {what}"));
    let one = || fighters.first().cloned().ok_or_else(|| lacks("a name"));
    let two =
        || <[FighterRef; 2]>::try_from(fighters.clone()).map_err(|_| lacks("one of its two names"));
    let points = form.read_with(Setting::Points, read_points)?;
    let amendment = match form.text("what").unwrap_or_default() {
        "undo" => return Ok(EntryRequest::Undo),
        "withdraw" => return Ok(EntryRequest::Withdraw(one()?)),
        "pair" => {
            return Ok(EntryRequest::Amend {
                amendment: None,
                then_pairs: true,
            });
        }
        "add" => Add {
            fighters: vec![one()?],
            points: points.unwrap_or(0),
        },
        "absent" => Absent {
            fighters: vec![one()?],
            round: form.number(Setting::Round)?,
            points: points.unwrap_or(0),
        },
        "rejoin" => Rejoin(one()?),
        "rename" => two().map(|[fighter, name]| Rename { fighter, name })?,
        "swap" => Swap(two()?),
        "avoid" => Avoid(two()?),
        "adjust" => Adjust {
            fighter: one()?,
            points: points.ok_or_else(|| lacks("the points"))?,
            why: form.text("why").map(str::to_owned),
        },
        "order" => one().map(|_| Order(fighters.clone()))?,
        "void" => Void(one()?),
        "rounds" => Rounds(
            form.number(Setting::Rounds)?
                .ok_or_else(|| lacks("the number of rounds"))?,
        ),
        _ => return Err(lacks("what is to be done")),
    };
    Ok(EntryRequest::Amend {
        amendment: Some(amendment),
        then_pairs: false,
    })
}

/// Returns once the entry is on the disk, and tells the visitor what it did.
pub fn submit(visit: &Visit, request: &EntryRequest) -> Result<()> {
    let store = visit.open(Access::Change)?;
    let battle = enter::find_tournament(&store, &BattleRef::Id(visit.battle_id()?))?;
    let summary = enter::enter(visit, &store, battle.id, request, false)?;
    visit.tell(
        if summary.entered > 0 {
            "Saved."
        } else {
            "That was saved already:"
        }
        .to_owned(),
    );
    for line in summary.lines {
        visit.tell(match line {
            Line::Heading(text) => text + ".",
            other => other.into_text(),
        });
    }
    summary.notes.into_iter().for_each(|note| visit.note(note));
    if let Some(round) = summary.outdated_round {
        visit.tell(format!(
            "Round {round} keeps its pairs, unless you pair it anew under Manage."
        ));
    }
    Ok(())
}
