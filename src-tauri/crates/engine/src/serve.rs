//! An engine worker's main loop.

use std::{
    io::{self, BufWriter, Cursor, Read, Write},
    process::ExitCode,
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use carrel_worker::{Frame, Outbox};

use crate::{
    Choose, EngineError, Event, Finish, Model, ModelInfo, Result,
    choose::choose,
    generate::{Listener, generate},
    measuring::{draft_costs, perplexity},
    prompt::Prompter,
    protocol::{Request, Response},
    state::State,
    throttle::Throttle,
};

/// The most bytes of an exported state in one frame.
const PIECE: usize = 1 << 20;

/// Answers the app's requests until it closes the pipe.
pub fn serve<M: Model>() -> ExitCode {
    let throttle = Arc::new(Throttle::default());
    let (sender, inbox) = mpsc::channel();
    let orders = Arc::clone(&throttle);
    // A request comes only after the one before it was answered, so it can't hide that one's cancel.
    let connected = carrel_worker::connect(move |frame: Frame<Request>| match frame.message {
        Request::Cancel => orders.set_cancelled(true),
        Request::Effort(effort) => orders.set_effort(effort),
        _ => {
            orders.set_cancelled(false);
            sender.send(frame).ok();
        }
    });
    let Ok(outbox) = connected else { return ExitCode::FAILURE };

    let mut app = App { inbox, outbox, throttle };
    let mut loaded: Option<Loaded<M>> = None;
    while let Ok(Frame { message, .. }) = app.inbox.recv() {
        // Else the machine would go to sleep in the middle of a long job.
        #[cfg(any(target_os = "macos", windows))]
        let _awake = keepawake::Builder::default().idle(true).reason("A model is working").create();
        let response = match (message, &mut loaded) {
            (Request::Probe { threads, gpu }, None) => M::probe(threads, gpu).map(Response::Probed),
            (Request::Quantize(order), None) => {
                M::quantize(&order, &mut app).map(|()| Response::Done)
            }
            (Request::Load(request), None) => M::load(&request).map(|model| {
                let model =
                    Loaded { prompter: Prompter::new(model.traits()), state: State::new(model) };
                Response::Loaded(loaded.insert(model).info())
            }),
            (request, Some(loaded)) => loaded.answer(request, &mut app),
            (_, None) => Err(out_of_turn()),
        };
        if app.outbox.send(&response.unwrap_or_else(Response::Error), &[]).is_err() {
            break;
        }
    }
    ExitCode::SUCCESS
}

fn out_of_turn() -> EngineError {
    EngineError::Failed("the engine got a request out of turn".into())
}

struct Loaded<M: Model> {
    state: State<M>,
    prompter: Prompter,
}

impl<M: Model> Loaded<M> {
    fn info(&self) -> ModelInfo {
        let traits = self.state.model.traits();
        ModelInfo {
            context: traits.context,
            state_format: traits.state_format.clone(),
            recurrent: traits.recurrent,
            gpu: traits.gpu.clone(),
            can_think: self.prompter.can_think(),
            sampling: traits.sampling,
        }
    }

    fn answer(&mut self, request: Request, app: &mut App) -> Result<Response> {
        let Self { state, prompter } = self;
        let changed = match request {
            Request::Tokenize(input) => {
                return prompter.tokenize(&state.model, &input).map(Response::Prompt);
            }
            Request::TokenizeToFit(input) => {
                prompter.check_length(&state.model, &input, || app.throttle.is_cancelled())?;
                return prompter.tokenize(&state.model, &input).map(Response::Prompt);
            }
            Request::Count(texts) => {
                let counts = texts.iter().map(|text| prompter.count(&state.model, text));
                return counts.collect::<Result<_>>().map(Response::Counts);
            }
            Request::Reusable(tokens) => return Ok(Response::Reusable(state.reusable(&tokens))),
            Request::Export(range) => {
                let mut output = BufWriter::with_capacity(PIECE, OutgoingPieces(app));
                state.export(range, &mut output)?;
                output.flush()?;
                return Ok(Response::Done);
            }
            Request::Generate(request) => generate(state, &request, app).map(Response::Outcome),
            Request::Choose(Choose { prompt, options }) => {
                let options = options.iter().map(|text| prompter.plain(&state.model, text));
                let options = options.collect::<Result<Vec<_>>>()?;
                choose(state, prompt, &options, app).map(Response::Chosen)
            }
            Request::Perplexity { tokens, batch } => {
                perplexity(state, &tokens, batch, app).map(Response::Perplexity)
            }
            Request::DraftCosts(prompt) => {
                draft_costs(state, &prompt, app).map(Response::DraftCosts)
            }
            Request::Import { tokens, start } => {
                let mut input =
                    IncomingPieces { inbox: &app.inbox, piece: Cursor::default(), ended: false };
                let imported = state.import(&tokens, start, &mut input);
                let left_over = io::copy(&mut input, &mut io::sink())?;
                match imported {
                    Ok(()) if left_over > 0 => {
                        Err(EngineError::Failed("the saved state is too long".into()))
                    }
                    imported => imported.map(|()| Response::Done),
                }
            }
            Request::Load(_)
            | Request::Probe { .. }
            | Request::Quantize(_)
            | Request::Piece
            | Request::EndOfPieces
            | Request::Cancel
            | Request::Effort(_) => {
                return Err(out_of_turn());
            }
        };
        if matches!(changed, Err(EngineError::Failed(_))) {
            state.clear()?;
        }
        changed
    }
}

struct App {
    inbox: Receiver<Frame<Request>>,
    outbox: Outbox,
    throttle: Arc<Throttle>,
}

impl Listener for App {
    fn event(&mut self, event: Event) {
        // If the app is gone, the pipe's thread is about to end this process.
        self.outbox.send(&Response::Event(event), &[]).ok();
    }

    fn rest(&mut self, worked: Duration) -> Option<Finish> {
        self.throttle.rest(worked)
    }
}

struct OutgoingPieces<'a>(&'a mut App);

impl Write for OutgoingPieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.throttle.is_cancelled() {
            return Err(io::Error::other("saving the state was cancelled"));
        }
        let piece = &bytes[..bytes.len().min(PIECE)];
        self.0.outbox.send(&Response::Piece, piece)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct IncomingPieces<'a> {
    inbox: &'a Receiver<Frame<Request>>,
    piece: Cursor<Vec<u8>>,
    ended: bool,
}

impl Read for IncomingPieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.piece.read(buffer)?;
            if length > 0 || buffer.is_empty() || self.ended {
                return Ok(length);
            }
            match self.inbox.recv() {
                Ok(Frame { message: Request::Piece, bytes }) => self.piece = Cursor::new(bytes),
                _ => self.ended = true,
            }
        }
    }
}
