// Every type that a signature of the core uses.
export type { PruneOptions } from "../ablation/prune.ts";
export type { Run } from "../ablation/run.ts";
export type { AblationOptions } from "../ablation/sentence-scorer.ts";
export type { CallsOptions } from "../examples/calls.ts";
export type { Example, Input, SplitName, Splits } from "../examples/example.ts";
export type { Columns, ExampleSource } from "../examples/read.ts";
export type { ReadingChoices } from "../examples/reading.ts";
export type { SplitOptions, SplitSizes } from "../examples/split.ts";
export type { FieldRule } from "../metrics/fields/compare.ts";
export type { JudgeOptions } from "../metrics/judge.ts";
export type { MathEquivalenceOptions } from "../metrics/math.ts";
export type { Metric, MetricFunction, Score, ScoringContext } from "../metrics/metric.ts";
export type { RetrievalAndGenerationOptions } from "../metrics/retrieval.ts";
export type { TextMetricOptions } from "../metrics/text.ts";
export type { ToolCallOptions } from "../metrics/tools.ts";
export type { AiSdkOptions } from "../models/ai-sdk.ts";
export type { SdkEmbedder } from "../models/ai-sdk/embedder.ts";
export type { ReplyCache } from "../models/cache.ts";
export type { ModelDefinition, ModelSettings, SendOptions } from "../models/define.ts";
export type { Transfer } from "../models/download.ts";
export type { EmbeddedModel, EmbeddedOptions } from "../models/embedded.ts";
export type { Quantization } from "../models/embedded/quantize.ts";
export type { EmbedderOptions, LocalEmbedder } from "../models/embedder.ts";
export type { Dialect, EndpointModel, EndpointOptions } from "../models/endpoint.ts";
export type { AddressOptions } from "../models/endpoint/address.ts";
export type { ConnectionOptions } from "../models/endpoint/connection.ts";
export type { Budget, CallBound, Meter, Reservation, Spending } from "../models/meter.ts";
export type {
  AnyModel,
  CallOptions,
  ChatRequest,
  Embedder,
  Message,
  Model,
  Reply,
  ReplyFormat,
  SdkModel,
  Tool,
  ToolCall,
} from "../models/model.ts";
export type { Thinking } from "../models/providers.ts";
export type { Progress } from "../models/session.ts";
export type { Price, Tokens, Usage } from "../models/usage.ts";
export type { OptimizerOptions } from "../optimizers/define.ts";
export type { History } from "../optimizers/history.ts";
export type { Iteration, RewriteRequest } from "../optimizers/iteration.ts";
export type { Optimizer, Plan, PlannedWork, Search } from "../optimizers/optimizer.ts";
export type { ReflectorSettings } from "../optimizers/parts/settings.ts";
export type { Candidate, Evaluation, Proposal, Step } from "../optimizers/step.ts";
export type { ProgramOptions } from "../program/app.ts";
export type { App, AppContext, AppPrompt } from "../program/app/declare.ts";
export type { LayerOptions } from "../program/layered.ts";
export type { MessageLayout, PlacedLayout } from "../program/layout.ts";
export type { FunctionInput, FunctionNode, ModelNode, Nodes, ProgramNode, Prompts } from "../program/nodes.ts";
export type { Scored, Scores } from "../program/outcome.ts";
export type { RetrievalWorkflowOptions } from "../program/retrieving.ts";
export type { ScoringOptions } from "../program/scorer.ts";
export type { Task } from "../program/task.ts";
export type { WorkflowOptions } from "../program/workflow.ts";
export type { Observation } from "../reflection/evidence.ts";
export type { Note } from "../reflection/notes.ts";
export type { Reflector } from "../reflection/reflector.ts";
export type { Bm25, Bm25Options } from "../retrieval/bm25.ts";
export type { EmbeddingsOptions } from "../retrieval/embeddings.ts";
export type { Retriever, SearchHit } from "../retrieval/retriever.ts";
export type { Agreement, GradedReply } from "../run/agreement.ts";
export type { RunCandidate } from "../run/candidates.ts";
export type { CheckOptions } from "../run/check.ts";
export type { CompareOptions } from "../run/compare.ts";
export type { ComparedSide } from "../run/compare/contender.ts";
export type { ChangedRow, SideBySide, SideResult } from "../run/compare/finding.ts";
export type { DiagnoseOptions, Diagnosis } from "../run/diagnose.ts";
export type { Oddity } from "../run/diagnosis/oddity.ts";
export type { Estimate, EstimateRange } from "../run/estimate.ts";
export type { Evaluated, EvaluateOptions, HeadToHeadOptions } from "../run/evaluate.ts";
export type { RunEvent } from "../run/events.ts";
export type { ExtendOptions } from "../run/extension.ts";
export type { ForkOptions } from "../run/fork.ts";
export type { NoteOptions } from "../run/note.ts";
export type { MessageOptions, PromptChoice, ProposalCounts, RunRecord } from "../run/record.ts";
export type { SearchRun, TestConsent } from "../run/run.ts";
export type { RunOptions, TestOptions } from "../run/setup.ts";
export type { Random } from "../statistics/random.ts";
export type { RunHeader, TestRecord } from "../store/schema.ts";
export type { Ablation, Attribution, Pruning, SentenceTable } from "../store/sentence-results.ts";
export type { Verdict } from "../store/verdict.ts";
export type { Arm, StudyCell, StudyOptions, Tags } from "../study/grid.ts";
export type { StudyRecord, StudyRun } from "../study/record.ts";
export type { Study, StudyEstimate } from "../study/study.ts";
export type { RelayOptions } from "../models/relay.ts";
