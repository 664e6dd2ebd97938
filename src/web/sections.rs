//! A report's own sections on a page, with their names linked.

use maud::{Markup, PreEscaped, html};

use super::visit::Visit;
use super::wording::PageWords;
use crate::error::Result;
use crate::model::{BattleId, CareerId, Cell};
use crate::output::html::{self, SectionStyle};
use crate::report::Section;

/// A phone stays quick with so many. The downloads have all.
const MOST_ROWS: usize = 2100;

/// What the cells of a page's tables lead to.
#[derive(Clone, Copy, Default)]
pub struct Linking {
    /// Its names lead to its seats, and the numbers of its matches to those.
    pub tournament: Option<BattleId>,
    /// Its foes lead to their duels with it.
    pub career: Option<CareerId>,
    /// Other names lead to careers, and battles to their pages.
    pub has_history: bool,
}

impl Linking {
    pub fn for_visitor(visit: &Visit) -> Self {
        Self {
            has_history: visit.is_host(),
            ..Self::default()
        }
    }

    pub fn draw<'a>(self, sections: impl IntoIterator<Item = &'a Section>) -> Result<Markup> {
        let style = SectionStyle {
            renderer: &PageWords,
            most_rows: MOST_ROWS,
            link: Some(&|section, row, column| self.link(section, row, column)),
        };
        written(|out| {
            sections
                .into_iter()
                .try_for_each(|one| html::section(out, one, &style))
        })
    }

    fn link(self, section: &Section, row: &[Cell], column: &str) -> Option<String> {
        let id = |name: &str| match row[section.table.columns.iter().position(|own| own == name)?] {
            Cell::Integer(id) => Some(id),
            _ => None,
        };
        let seat = |name| Some(format!("/battles/{}/seats/{}", self.tournament?, id(name)?));
        let in_history = |path, name| {
            Some(format!(
                "/{path}/{}",
                id(name).filter(|_| self.has_history)?
            ))
        };
        match column {
            "name" => seat("seat")
                .or_else(|| in_history("careers", "career_id"))
                .or_else(|| in_history("battles", "battle_id")),
            "a_name" => seat("a_seat"),
            "b_name" => seat("b_seat"),
            "match" => Some(format!(
                "/battles/{}/matches/{}",
                self.tournament?,
                id("match")?
            )),
            "battle_id" => in_history("battles", "battle_id"),
            "foe_name" => Some(format!(
                "/careers/{}/versus/{}",
                self.career?,
                id("foe_career_id")?
            )),
            _ => None,
        }
    }
}

/// What `output/html` writes, which it has escaped.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Markup> {
    let mut out = Vec::new();
    write(&mut out)?;
    Ok(html! { (PreEscaped(String::from_utf8_lossy(&out))) })
}
