//! A fill loses no cell and no correction, however it ends and whoever else is at the table.

use std::{
    io,
    net::{Shutdown, TcpListener, TcpStream},
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use carrel_core::{Carrel, CellEdit, CellState, Column, Job, Review, Update};
use serde_json::Value;

use crate::{
    network::llama_server,
    replies::stopping,
    support::{Desk, QUICK, Running, quick, succeeds, wait_until},
    tables::{FLAT, MILL},
};

const LEASES: usize = 4;

/// Each lease has a year and a rent of its own, so a cell shows where it belongs.
async fn table(desk: &Desk, carrel: &Carrel) -> Review {
    let mut documents = Vec::new();
    for n in 0..LEASES {
        let text = format!("This lease is made on 1 May 203{n}.\n\nThe rent is $90{n} each month.");
        let file = desk.file(&format!("{n}.txt"), text);
        documents
            .push(carrel.library.add_document(file.as_ref(), None, &Job::silent()).await.unwrap());
    }
    let columns = ["What is the date of this lease?", "What is the rent?"].map(Column::asking);
    carrel.tables.create("", &documents, &columns).unwrap()
}

fn texts(review: &Review) -> Vec<String> {
    review.rows.iter().flat_map(|row| &row.cells).map(|cell| cell.text.clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn kills_two_processes_and_edits_meanwhile_leave_each_cell_in_its_place() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(15));
    let carrel = desk.core().await;
    let Review { id, columns, rows, .. } = table(&desk, &carrel).await;
    let start = || {
        let mut command = desk.command(&[&["tables", "continue", &id][..], &QUICK].concat());
        Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    };
    let answered = || {
        let cells = carrel.tables.get(&id).unwrap().rows.into_iter().flat_map(|row| row.cells);
        cells.filter(|cell| cell.state != CellState::Open).count()
    };
    for _ in 0..2 {
        let (before, running) = (answered(), start());
        wait_until(|| answered() > before);
        thread::sleep(Duration::from_millis(random.u64(..40)));
        let seen = answered();
        drop(running);
        assert!(answered() >= seen);
    }

    let mut both = [start(), start()];
    let correction = CellEdit::Correct { text: Some("$7".into()) };
    carrel.tables.edit_cell(rows[3].id, columns[1].id, correction).unwrap();
    carrel.tables.move_column(columns[1].id, 0).unwrap();
    carrel.library.remove_document(&rows[2].document).await.unwrap();
    for (status, said) in both.iter_mut().map(Running::end) {
        assert_eq!(status, Some(0), "{said}");
    }
    assert_eq!(
        texts(&carrel.tables.get(&id).unwrap()),
        ["$900 per month", "2030-05-01", "$901 per month", "2031-05-01", "$7", "2033-05-01"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stopped_table_goes_on_and_a_changed_column_is_asked_again_but_for_a_persons_value() {
    let desk = Desk::new();
    let carrel = desk.core().await;
    let Review { id, columns, rows, .. } = table(&desk, &carrel).await;
    let job = stopping(|update| matches!(update, Update::Cell { .. }));
    carrel.tables.fill(&id, &quick(), &job).await.unwrap_err();
    assert_eq!(texts(&carrel.tables.get(&id).unwrap())[..2], ["2030-05-01", "not answered"]);

    let confirmation = CellEdit::Confirm { text: "2030-05-01".into() };
    carrel.tables.edit_cell(rows[0].id, columns[0].id, confirmation).unwrap();
    carrel.tables.set_column(columns[0].id, &columns[1].column).await.unwrap();
    let filled = carrel.tables.fill(&id, &quick(), &Job::silent()).await.unwrap();
    assert_eq!(texts(&filled)[..3], ["2030-05-01", "$900 per month", "$901 per month"]);
    assert_eq!(filled.rows[0].cells[0].mark, "outdated");
    let undone = carrel.tables.edit_cell(rows[0].id, columns[0].id, CellEdit::Undo).unwrap();
    assert_eq!(undone.cell.state, CellState::Open);
}

#[test]
fn a_real_llama_server_gets_several_cells_at_once_and_gives_what_it_gives_one_at_a_time() {
    let desk = Desk::new();
    // At four bits, so small a model's answers turn on how a batch is rounded.
    let (_server, address) = llama_server(&desk, "smollm2-135m-f16", 4);
    let documents = [desk.file("flat.txt", FLAT), desk.file("mill.txt", MILL)];
    // Each request has a connection of its own, which this passes on, or makes wait for its turn.
    let fill = |one_at_a_time: bool| {
        let (relay, [open, most]) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            [(); 2].map(|()| Arc::<AtomicUsize>::default()),
        );
        let (url, seen) = (format!("http://{}/v1", relay.local_addr().unwrap()), Arc::clone(&most));
        thread::spawn(move || {
            for client in relay.incoming().flatten() {
                seen.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
                let (server, open) = (TcpStream::connect(address).unwrap(), Arc::clone(&open));
                let request = thread::spawn(move || {
                    thread::scope(|scope| {
                        scope.spawn(|| {
                            io::copy(&mut &server, &mut &client)
                                .and(client.shutdown(Shutdown::Both))
                        });
                        io::copy(&mut &client, &mut &server)
                            .and(server.shutdown(Shutdown::Both))
                            .ok();
                    });
                    open.fetch_sub(1, SeqCst);
                });
                if one_at_a_time {
                    request.join().unwrap();
                }
            }
        });
        let mut command = desk.command(&[
            "table",
            "--server",
            &url,
            "--server-context",
            "2048",
            "--temperature",
            "0",
            "--json",
        ]);
        command.args(["--column", "May the tenant sublet?", "Who is the tenant?"]);
        command
            .arg("--doc")
            .args(&documents)
            .env("CARREL_SERVER_KEY", "sesame")
            .env("CARREL_MODELS", desk.path("no models"));
        let table: Value = serde_json::from_str(&succeeds(&mut command)).unwrap();
        let cells = table["rows"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|row| row["cells"].as_array().unwrap());
        (
            most.load(SeqCst),
            Vec::from_iter(cells.map(|cell| (cell["value"].clone(), cell["mark"].clone()))),
        )
    };
    let ((most, together), (one, in_turn)) = (fill(false), fill(true));
    assert!(most > 1 && one == 1, "{most} and {one} at once");
    assert!(together.len() == 4 && together == in_turn, "{together:?}\n{in_turn:?}");
}
