//! A titled table, with what people are shown of it.

use std::borrow::Cow;

use super::Chart;
use crate::message::Message;
use crate::model::{Cell, Table};
use crate::sorting::Ordered;

/// One titled table of a report, with its charts and notes.
#[derive(Default)]
pub struct Section {
    /// Empty for a section that is only for people, since programs get its rows in another.
    pub key: &'static str,
    pub title: String,
    pub table: Table,
    /// The rows, if they are too many for the table to hold.
    pub stream: Option<Stream>,
    pub audience: Audience,
    /// Columns that only programs are given, so that the rest fit a terminal.
    pub hidden: Vec<String>,
    /// The columns that people see first, in this order. Programs keep the table's order, in which new ones go last.
    pub leading: Vec<String>,
    /// A column whose empty cells are drawn as boxes to write in.
    pub by_hand: Option<&'static str>,
    /// Whether narrow text rather loses spare columns than turns the rows into lists, as standings and a sheet always do.
    pub stays_a_table: bool,
    /// Columns, each with the shorter title that people see.
    pub titles: Vec<(&'static str, String)>,
    /// The columns that matter least, in the order in which a narrow page drops them. Spaces stand between them.
    pub spare: &'static str,
    /// Given if a poster can draw the section as standings.
    pub poster: Option<PosterColumns>,
    /// Whether its title says something even if it has no rows.
    pub is_shown_empty: bool,
    /// People get only its charts, and programs its table.
    pub is_only_drawn: bool,
    pub order: Order,
    /// How many rows a terminal shows, if not as many as usual.
    pub preview: Option<usize>,
    pub charts: Vec<Chart>,
    /// Sentences that stand below the table.
    pub notes: Vec<Message>,
    /// Whether the last note only tells how to read the table, so that among like tables it is needed once.
    pub has_legend: bool,
}

/// The columns of standings that a poster treats specially.
#[derive(Clone, Copy)]
pub struct PosterColumns {
    /// Decides the medals.
    pub place: &'static str,
    pub left_out: &'static str,
}

/// Rows that are made one at a time, as they are printed.
pub struct Stream {
    count: usize,
    row: Box<dyn Fn(usize) -> Vec<Cell>>,
}

/// The order of a section's rows, which says where the most important are.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    BestFirst,
    /// Ascending by this figure, so that the best come last. A page and a picture reverse it.
    Ascending(&'static str),
    LatestLast,
}

/// Which outputs include a section that was not asked for by name.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Programs,
    /// Pages and programs, but not text.
    Pages,
    #[default]
    Everyone,
}

impl Section {
    pub fn new(key: &'static str, title: impl Into<String>, table: Table) -> Self {
        Self {
            key,
            title: title.into(),
            table,
            ..Self::default()
        }
    }

    /// A section without rows yet. `columns` are names with spaces between them.
    pub fn empty(key: &'static str, title: impl Into<String>, columns: &str) -> Self {
        Self::new(key, title, Table::new(columns, []))
    }

    /// The standings of a battle, which a poster can draw.
    pub fn standings(title: &str, table: Table) -> Self {
        let (place, left_out) = ("place", "seat");
        let mut section = Self::new("standings", title, table);
        section.poster = Some(PosterColumns { place, left_out });
        section.sparing("seat class ties losses wins")
    }

    /// For a table that grows with the battle. `row` is given a position below `count`.
    pub fn streaming(mut self, count: usize, row: impl Fn(usize) -> Vec<Cell> + 'static) -> Self {
        let row = Box::new(row);
        self.stream = Some(Stream { count, row });
        self
    }

    /// Adds a row that is made of several runs of cells.
    pub fn push_row<const N: usize>(&mut self, parts: [Vec<Cell>; N]) {
        self.table.rows.push(parts.into_iter().flatten().collect());
    }

    /// Whether it draws the battle itself, and so comes first on a page.
    pub fn is_centrepiece(&self) -> bool {
        matches!(
            self.charts.first(),
            Some(Chart::Tree(_) | Chart::RingSteps(_))
        )
    }

    pub fn row_count(&self) -> usize {
        let streamed = self.stream.as_ref().map(|stream| stream.count);
        streamed.unwrap_or(self.table.rows.len())
    }

    pub fn row(&self, at: usize) -> Cow<'_, [Cell]> {
        match &self.stream {
            Some(stream) => (stream.row)(at).into(),
            None => Cow::from(&self.table.rows[at]),
        }
    }

    /// Keeps only some columns, for programs too.
    pub fn retaining(mut self, is_kept: impl Fn(&str) -> bool) -> Self {
        let kept = Vec::from_iter(self.table.columns.iter().map(|name| is_kept(name)));
        self.table.columns.retain(|name| is_kept(name));
        let narrow = move |cells: Vec<Cell>| {
            let cells = cells.into_iter().zip(&kept);
            cells
                .filter_map(|(cell, is_kept)| is_kept.then_some(cell))
                .collect()
        };
        self.table.rows = self.table.rows.into_iter().map(&narrow).collect();
        match self.stream.take() {
            Some(Stream { count, row }) => self.streaming(count, move |at| narrow(row(at))),
            None => self,
        }
    }

    /// For a report that shows people this section of each of several battles.
    pub fn part_of(self, battle: &str) -> Self {
        let title = format!("{battle}: {}", self.title);
        Self {
            key: "",
            title,
            ..self
        }
    }

    pub fn only_for(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    /// `columns` are names with spaces between them.
    pub fn hiding(mut self, columns: &str) -> Self {
        self.hidden
            .extend(columns.split_whitespace().map(str::to_owned));
        self
    }

    pub fn hiding_if(self, is_hidden: bool, columns: &str) -> Self {
        self.hiding(if is_hidden { columns } else { "" })
    }

    /// Hides those of these columns that no row has a value in.
    pub fn hiding_if_empty(self, columns: &str) -> Self {
        self.hiding_if_all(columns, |cell| *cell == Cell::Null)
    }

    pub fn hiding_if_zero(self, columns: &str) -> Self {
        self.hiding_if_all(columns, |cell| {
            matches!(cell, Cell::Integer(0) | Cell::Rounded(0.0, _))
        })
    }

    fn hiding_if_all(mut self, columns: &str, says_nothing: fn(&Cell) -> bool) -> Self {
        let is_idle = |name: &&str| {
            let column = self.table.columns.iter().position(|own| own == name);
            column
                .is_some_and(|at| (0..self.row_count()).all(|row| says_nothing(&self.row(row)[at])))
        };
        let idle: Vec<&str> = columns.split_whitespace().filter(is_idle).collect();
        self.hidden.extend(idle.into_iter().map(str::to_owned));
        self
    }

    /// `columns` are names with spaces between them.
    pub fn leading_with(mut self, columns: &str) -> Self {
        self.leading = columns.split_whitespace().map(str::to_owned).collect();
        self
    }

    pub fn filled_in_by_hand(mut self, column: &'static str) -> Self {
        self.by_hand = Some(column);
        self
    }

    pub fn sparing(self, spare: &'static str) -> Self {
        Self { spare, ..self }
    }

    /// A later title of a column takes the place of an earlier one.
    pub fn titling(mut self, titles: &[(&'static str, &str)]) -> Self {
        self.titles.extend(
            titles
                .iter()
                .map(|&(column, title)| (column, title.to_owned())),
        );
        self
    }

    pub fn only_drawn(mut self) -> Self {
        self.is_only_drawn = true;
        self
    }

    pub fn ordered(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// If the user has asked for the `top` rows, a terminal shows them all.
    pub fn topped(self, top: Option<usize>) -> Self {
        let preview = top.map(|_| usize::MAX).or(self.preview);
        Self { preview, ..self }
    }

    pub fn previewing(mut self, rows: usize) -> Self {
        self.preview = Some(rows);
        self
    }

    pub fn charting(mut self, chart: Chart) -> Self {
        self.charts.push(chart);
        self
    }

    pub fn noting(mut self, note: impl Into<Message>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn staying_a_table(self) -> Self {
        Self {
            stays_a_table: true,
            ..self
        }
    }

    pub fn ending_in_legend(self, legend: Message) -> Self {
        Self {
            has_legend: true,
            ..self.noting(legend)
        }
    }

    /// The title for text output, which names the order if the best come last.
    pub fn title_with_order(&self) -> String {
        match self.order {
            Order::Ascending(figure) => format!("{}, in ascending order of {figure}", self.title),
            Order::BestFirst | Order::LatestLast => self.title.clone(),
        }
    }

    /// The positions of the rows, the best first, for a page or a picture.
    pub fn best_first(&self) -> impl Iterator<Item = usize> {
        (0..self.row_count()).map(|rank| self.position_of(rank))
    }

    /// The position of the row that has so many before it in [`Self::best_first`].
    pub fn position_of(&self, rank: usize) -> usize {
        match self.order {
            Order::Ascending(_) => self.row_count() - 1 - rank,
            Order::BestFirst | Order::LatestLast => rank,
        }
    }

    /// For each visible column, its turn to be dropped from a narrow page, if it is spare.
    pub fn spare_ranks(&self) -> Vec<Option<usize>> {
        let spare = || self.spare.split_whitespace();
        let rank = |at: usize| spare().position(|name| name == self.table.columns[at]);
        self.visible_columns().into_iter().map(rank).collect()
    }

    /// Among the visible columns.
    pub fn by_hand_position(&self) -> Option<usize> {
        let mut visible = self.visible_columns().into_iter();
        visible.position(|at| Some(&*self.table.columns[at]) == self.by_hand)
    }

    /// The positions of the columns that people are shown.
    pub fn visible_columns(&self) -> Vec<usize> {
        let columns = &self.table.columns;
        let turn = |at: &usize| self.leading.iter().position(|name| *name == columns[*at]);
        let visible = (0..columns.len()).filter(|at| !self.hidden.contains(&columns[*at]));
        visible
            .ordered_by_key(|at| turn(at).unwrap_or(usize::MAX))
            .collect()
    }
}
