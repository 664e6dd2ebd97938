//! The form for a new battle: its kind and its names, with the rest folded away.

use itertools::{Itertools, chain};
use maud::{Markup, html};

use crate::error::Result;
use crate::input::roster::SAMPLES;
use crate::kinds::{self, Kind};
use crate::message::Setting::{self, *};
use crate::model::words::{capitalised, printable};
use crate::rules::BUILT_IN as RULES;
use crate::scenario::BUILT_IN as SCENARIOS;
use crate::sorting::Ordered;
use crate::web::dispatch::MOST_HOST_BYTES;
use crate::web::fields::kinds_taking;
use crate::web::form::WebForm;
use crate::web::layout::PageFrame;
use crate::web::reply::Document;
use crate::web::visit::Visit;

/// The kinds in the order in which they are offered: tournaments first, since people come to a page for those.
pub fn offered(has_earlier: bool) -> impl Iterator<Item = &'static Kind> {
    let fits = move |kind: &&Kind| {
        !kind.is_imported() && (!has_earlier || kind.settings().contains(&Setting::FromBattle))
    };
    kinds::ALL
        .into_iter()
        .filter(fits)
        .ordered_by_key(|kind| kind.check_entries.is_none())
}

pub fn page(visit: &Visit) -> Result<Document> {
    let form = &visit.form;
    let earlier = [FromEvent, FromBattle]
        .into_iter()
        .find_map(|setting| Some((setting, form.given(setting)?)));
    let chosen = form
        .text("kind")
        .or(offered(false).next().map(|kind| kind.name));
    let rosters = visit.read(|store| store.rosters())?;
    let rosters = chain(
        rosters.iter().map(|roster| &*roster.name),
        SAMPLES.map(|(name, ..)| name),
    )
    .unique();
    let title = if earlier.is_some() {
        "The next stage"
    } else {
        "Start a battle"
    };
    let frame = PageFrame {
        title,
        section: "Start",
        ..PageFrame::default()
    };
    Ok(frame.around(visit.role, html! {
        header { h1 { (title) } }
        form #start method="post" action="/start" enctype="multipart/form-data" {
            section { fieldset.kinds {
                legend { h2 { "What kind" } }
                @for kind in offered(earlier.is_some()) {
                    label.pick {
                        input type="radio" name="kind" value=(kind) checked[chosen == Some(kind.name)];
                        span { b { (capitalised(kind.name)) } small { (kind.about) } }
                    }
                }
            } }
            section {
                @match earlier {
                    Some((setting, name)) => {
                        h2 { "Who goes on from " @if setting == FromBattle { "battle " } (printable(name)) }
                        input type="hidden" name=(crate::web::form::field_of(setting)) value=(name);
                        div.fields {
                            (form.number_field(Advance, &super::usual_advance(setting == FromEvent).to_string()))
                            (form.number_field(Best, "0"))
                        }
                    }
                    None => (who(form, rosters.collect())),
                }
            }
            section {
                div.fields {
                    (form.text_field(Name, "none"))
                    @if earlier.is_none() { (form.choice(Manual, &[("yes", "People, who play and enter them"), ("no", "The rules, which simulate them")])) }
                    (form.number_field(Rounds, "as many as a knockout would take"))
                    (form.number_field(Ticks, "the scenario's own"))
                }
                label.check {
                    input type="checkbox" name="shared" checked[form.text("kind").is_none() || form.text("shared").is_some()];
                    "Share it: scorers and watchers see its names and results"
                }
                (folded(form, earlier.is_none()))
            }
            button.large { "Start" }
        }
    }))
}

fn choices<'a>(
    usual: &'a str,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<(&'a str, &'a str)> {
    chain([("", usual)], names.into_iter().map(|name| (name, name))).collect()
}

fn who(form: &WebForm, rosters: Vec<&str>) -> Markup {
    html! {
        h2 { "Who takes part" }
        div data-kinds=[kinds_taking(Roster)] {
            (form.text_area("names", "Paste the names, one a line and the best first, or cells from a spreadsheet", 7, "Ann\nBob\nCleo\nDev"))
                        p.hint { "A name that was pasted before carries on its career." }
            div.fields {
                label.entry { span { "Or a file: text, CSV, a workbook or JSON" } input type="file" name="file" data-most=(MOST_HOST_BYTES); }
                (form.choice(Roster, &choices("Or one that is stored, or a sample", rosters)))
            }
        }
        (form.choice(Scenario, &SCENARIOS.map(|(name, _)| (name, name))))
    }
}

fn folded(form: &WebForm, takes_a_file: bool) -> Markup {
    html! {
        details data-kinds=[kinds_taking(BestOf)] {
            summary { "Groups, tables, seeds and scoring" }
            div.fields {
                (form.number_field(Groups, "none"))
                (form.number_field(Stations, "not given out"))
                (form.text_field(SeedBy, "random, history or a column"))
                (form.number_field(BestOf, "1, or as in the stage before"))
                (form.number_field(FinalsBestOf, "as the others"))
                (form.number_field(Legs, "1"))
                (form.text_field(Points, "win,tie,loss as in 3,1,0"))
                (form.text_field(ByePoints, "a win"))
                (form.text_field(Tiebreak, "such as wins,head-to-head"))
                (form.text_field(Sides, "such as White,Black"))
                (form.text_field(Event, "such as a season's name"))
            }
            @for setting in [ThirdPlace, NoReset, Hold] { (form.check_box(setting)) }
        }
        details {
            summary { "The simulation" }
            div.fields {
                (form.choice(Rules, &choices("Those that suit the roster", RULES.map(|(name, _)| name))))
                (form.number_field(Challengers, "all; 12 of a sample in a ring"))
                (form.text_field(Where, "such as power > 50"))
                (form.number_field(FramesEvery, "1 tick"))
                (form.number_field(Seed, "a new one"))
            }
            (form.text_area("set", "Changed values, one a line", 2, "luck=20"))
            (form.text_area("definition", "Rules or a scenario of your own, as TOML", 4, ""))
        }
        details hidden[!takes_a_file] data-kinds=[kinds_taking(Roster)] {
            summary { "How the file is read" }
            div.fields {
                (form.choice(Header, &[("", "Find out"), ("yes", "Has the titles"), ("no", "Is a fighter")]))
                (form.text_field(Delimiter, "automatic, or type ; or tab or none"))
                (form.text_field(Encoding, "find out"))
                (form.text_field(Sheet, "the first"))
                (form.number_field(SkipRows, "0"))
                (form.text_field(Map, "such as name=Player"))
            }
            (form.check_box(SkipBad))
        }
    }
}
