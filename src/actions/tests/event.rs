//! A tournament that people play, run through the actions with no command line.

use crate::actions::enter::enter;
use crate::actions::import::{self, ImportRequest};
use crate::actions::start::{StartRequest, start};
use crate::actions::verify::verify;
use crate::actions::{FrontEnd, find};
use crate::kinds;
use crate::model::BattleId;
use crate::store::{Access, Store};
use crate::testing::{Agreeable, file, score};

const CUP: BattleId = BattleId(1);

/// Ann v Dee and Bob v Cy, then the final. All are played, and side a has won each.
fn finished_cup(front: &Agreeable) -> Store {
    let mut club = file("club", "name,elo\nAnn,4\nBob,3\nCy,2\nDee,1\n");
    import::roster::import(front, &ImportRequest::default(), &mut club).unwrap();
    let mut request = StartRequest {
        kind: kinds::called("knockout"),
        ..Default::default()
    };
    request.options.tournament.is_manual = true;
    let (store, _) = start(front, &request).unwrap();
    for number in 1..=3 {
        enter(front, &store, CUP, &score(number, [2, 1]), false).unwrap();
    }
    store
}

fn champion(store: &Store) -> Option<String> {
    assert!(verify(store, CUP, |_, _| ()).unwrap().1.is_none());
    find::by_id(store, CUP).unwrap().winner_name.clone()
}

#[test]
fn a_manual_tournament_runs_from_its_import_to_its_final() {
    let front = Agreeable::new();
    let store = finished_cup(&front);
    assert_eq!(champion(&store).unwrap(), "Ann");

    let refusal = enter(&front, &store, CUP, &score(1, [0, 1]), false)
        .err()
        .unwrap();
    assert!(refusal.cause.contains("decided already"));
    enter(&front, &store, CUP, &score(1, [0, 1]), true).unwrap();
    assert!(front.told.take()[0].contains("takes back 1 result"));
    assert_eq!(champion(&store), None);
    enter(&front, &store, CUP, &score(3, [1, 0]), false).unwrap();
    assert_eq!(champion(&store).unwrap(), "Dee");
}

#[test]
fn another_may_enter_while_a_question_is_open_and_is_asked_about_in_turn() {
    let front = Agreeable::new();
    let store = finished_cup(&front);
    front.meanwhile.replace(Some(|front| {
        let other = front.open(Access::Change).unwrap();
        enter(front, &other, CUP, &score(3, [0, 5]), true).unwrap();
    }));
    enter(&front, &store, CUP, &score(1, [0, 1]), true).unwrap();

    let questions = front.told.take();
    assert!(
        questions.len() == 2 && questions[1].contains("5-0"),
        "{questions:?}"
    );
    assert_eq!(find::by_id(&store, CUP).unwrap().steps, 5);
    assert_eq!(champion(&store), None);
}
