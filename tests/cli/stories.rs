//! Narration with flavour, stories written to files, and a battle's answer in JSON.

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says, participants};

const MARKED: &str = "win = ['WIN {winner}/{loser}']\nupset = ['UPSET {winner}/{loser}']\ntie = ['TIE {a}/{b}']\n\
                      critical = ['CRIT {striker} {damage}.']\nchampion = ['CHAMP {champion} the {champion_class}']\n";

fn with_marked_narration() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("marked.toml", MARKED);
    sandbox
}

fn marked(told: &str) -> Vec<&str> {
    let is_marked = |line: &&str| {
        ["WIN", "UPSET", "TIE", "CHAMP"]
            .iter()
            .any(|mark| line.starts_with(mark))
    };
    told.lines().map(str::trim).filter(is_marked).collect()
}

#[test]
fn a_narration_changes_no_row_and_tells_the_same_live_resumed_and_replayed() {
    for battle in [
        "ring",
        "royale --challengers 5",
        "double --challengers 5 --best-of 3",
        "swiss --challengers 6 --rules arena",
    ] {
        let battle = format!("battle {battle} --seed 4");
        let (live, paused) = (
            Sandbox::new(),
            Sandbox::after(&[&format!("{battle} --steps 3")]),
        );
        let told = live.ok(&format!("{battle} --narration fairground"));
        assert_eq!(live.digest(), Sandbox::after(&[&battle]).digest());

        let replayed = live.ok("replay --narration fairground");
        assert!(told.starts_with(&replayed), "{told}\n{replayed}");
        assert_ne!(replayed, live.ok("replay"));
        let resumed = paused.ok("battle --resume --narration fairground");
        let (_, later_steps) = resumed.split_once("\n\n").unwrap();
        assert!(told.ends_with(later_steps), "{told}\n{later_steps}");
    }
}

#[test]
fn each_line_of_a_ring_is_about_what_its_row_says() {
    let sandbox = with_marked_narration();
    let told = sandbox.ok("battle --all --seed 3 --narration marked.toml");
    let mut expected = sandbox.query(
        "WITH r AS (SELECT *, (SELECT count(*) FROM rounds e WHERE e.round < n.round AND e.winner_seat = n.loser_seat)
                            - (SELECT count(*) FROM rounds e WHERE e.round < n.round AND e.winner_seat = n.winner_seat) AS lead
                    FROM rounds n)
         SELECT iif(decided_by = 'coin', 'TIE ' || a_name || '/' || b_name,
                    iif(lead >= 2, 'UPSET ', 'WIN ') || winner_name || '/' || loser_name) FROM r ORDER BY round",
    );
    expected.extend(
        sandbox.query("SELECT 'CHAMP ' || name || ' the ' || class FROM standings WHERE place = 1"),
    );
    assert_eq!(marked(&told), expected);
    assert_says(&told, &["WIN ", "UPSET ", "TIE "]);
}

#[test]
fn a_critical_is_a_hit_far_above_the_strikers_usual_one() {
    let sandbox = with_marked_narration();
    sandbox.write("duel.toml", "name = 'duel'\nverdict = 'attrition'\nmax_turns = 5\n[[class]]\nname = 'Any'\nhealth = '100'\nattack = 'iif(turn = 2, 20, 10)'\ndefend = '1'");
    let told = sandbox.ok("battle --rules duel.toml --challengers 2 --narration marked.toml");
    let critical = told
        .lines()
        .filter(|line| line.contains("CRIT"))
        .exactly_one()
        .unwrap();
    assert!(
        critical.contains("Turn 2") && critical.matches(" 19.").count() == 2,
        "{critical}"
    );
}

#[test]
fn names_stay_text_in_a_story() {
    let sandbox = with_marked_narration();
    sandbox.import(
        "odd.txt",
        "{winner},Rogue\n<script>*x*,Mage\n1. FC Köln,Rogue\n",
    );
    sandbox.ok("battle league --seed-by 1 --seed 1 -q");
    let told = sandbox.ok("replay --narration marked.toml");
    assert_says(
        &told,
        &[
            "UPSET <script>*x*/{winner}",
            "TIE ",
            "CHAMP <script>*x* the Mage",
        ],
    );

    sandbox.ok("replay --narration marked.toml -o story.md");
    let story = sandbox.text("story.md");
    assert_says(
        &story,
        &[
            "# Battle 1",
            "## Match 1",
            r"- *UPSET &lt;script&gt;\*x\*/{winner}*",
            r"- 1\. FC Köln",
        ],
    );
    assert!(!story.contains('<'));
}

#[test]
fn one_round_can_be_written_alone() {
    let sandbox = Sandbox::after(&[
        "battle --challengers 6 --seed 1",
        "battle knockout --challengers 8 --third-place --seed 1",
        "battle double --challengers 4 --seed 1",
    ]);
    let headings = |arguments: &str| {
        sandbox.ok(&format!("replay {arguments} -o round.md"));
        let story = sandbox.text("round.md");
        let headings = story
            .lines()
            .filter_map(|line| line.strip_prefix("## ")?.split(':').next());
        headings.map(str::to_owned).collect_vec()
    };
    assert_eq!(headings("1 --round 3"), ["Round 3"]);
    assert_eq!(
        headings("2 --round 2"),
        ["Match 5, semi-final", "Match 6, semi-final"]
    );
    assert_eq!(
        headings("2 --round 3"),
        ["Match 7, third place", "Match 8, final"]
    );
    assert_eq!(headings("3 --round 2").len(), 3);

    sandbox.ok("replay 1 -o all.txt");
    assert_eq!(sandbox.text("all.txt"), sandbox.ok("replay 1"));
    let alone = sandbox.ok("replay 1 --round 3");
    assert_says(
        &sandbox.text("all.txt"),
        &[alone.split_once('\n').unwrap().1],
    );
}

#[test]
fn a_round_tells_only_the_results_that_stand() {
    let sandbox = Sandbox::after(&[
        "battle league --manual --challengers 4",
        "result 1 1 --score 5-0",
        "result 1 1 --score 0-3 --replace",
    ]);
    let told = sandbox.ok("replay --round 1");
    assert!(told.contains("3-0") && !told.contains("5-0"), "{told}");
}

#[test]
fn an_entered_result_is_told_as_its_match_and_has_flavour_only_while_it_stands() {
    let sandbox = with_marked_narration();
    sandbox.ok("battle knockout --manual --pick Loki Merlin Circe --seed-by 1");
    sandbox.ok("result 1 1 --winner Merlin");
    sandbox.ok("result 1 2 --winner Loki");
    sandbox.ok("result 1 1 --winner Circe --replace --yes");
    let told = sandbox.ok("replay --narration marked.toml");
    assert_eq!(marked(&told), ["UPSET Circe/Merlin"]);
    assert_says(&told, &["Match 2, final: Loki v Merlin", "Taken back"]);
    let round = sandbox.ok("replay --round 1");
    assert!(
        round.ends_with(
            "\nMatch 1, semi-final: Merlin v Circe\n  Circe beats Merlin, as corrected.\n"
        ),
        "{round}"
    );
}

#[test]
fn what_cannot_be_told_is_refused_and_starts_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "win = 'no list'");
    sandbox.fails(
        "battle --narration bad.toml",
        1,
        &["tourney show narration"],
    );
    sandbox.write("bad.toml", "win = ['{victor}']");
    sandbox.fails(
        "battle --narration bad.toml",
        1,
        &["bad.toml, line 1", "{victor}", "{winner}"],
    );
    sandbox.fails(
        "battle --narration fairgrond",
        1,
        &["did you mean `fairground`"],
    );
    sandbox.fails(
        "battle landscape --narration fairground",
        2,
        &["does not apply"],
    );
    assert_eq!(sandbox.files(), ["bad.toml"]);

    sandbox.write("stray.toml", "class.Maje.win = ['x']");
    sandbox.fails(
        "battle --challengers 4 --narration stray.toml",
        0,
        &["no class `Maje`", "`Mage`"],
    );
    sandbox.fails("replay --round 4 -o a.txt", 2, &["from 1 to 3"]);
    sandbox.fails("replay -o a.pdf", 2, &[".txt or .md"]);
    sandbox.ok("battle royale --challengers 3");
    sandbox.fails("replay --round 1", 2, &["has no rounds"]);
    sandbox.ok("battle landscape --ticks 1");
    sandbox.fails("replay -o a.txt", 2, &["tourney render 3"]);
    assert!(!sandbox.path("a.txt").exists());
}

#[test]
fn a_bot_gets_the_report_of_any_battle_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", participants(5));
    for battle in [
        "ring --all",
        "royale",
        "landscape --ticks 3",
        "swiss",
        "league --manual",
        "ring --all --steps 2",
    ] {
        assert_eq!(
            sandbox.json(&format!("battle {battle}")),
            sandbox.json("report"),
            "{battle}"
        );
    }
    assert_eq!(sandbox.json("report")["battle"][0]["status"], "unfinished");
    for _ in ["to its end", "finished already"] {
        assert_eq!(sandbox.json("battle --resume 6")["battle"][0]["steps"], 4);
    }
    sandbox.fails("battle --ask --format json", 2, &["--ask does not apply"]);
}
