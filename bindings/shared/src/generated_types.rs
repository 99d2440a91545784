// Every type of the core that crosses to JavaScript, under its name in TypeScript. js.rs reads
// this list to type the exports, and tests/typescript.rs to write www/core/types.ts.
generated_types! {
    Axis("Axis") = cost::Axis;
    Calibration("Calibration") = cluster::Calibration;
    Catalogue("Catalogue") = allreduce_playground::Catalogue;
    Changes("Changes") = Vec<(&'static str, Option<String>)>;
    Chart("Chart") = cost::Chart;
    Choice("Choice") = scenario::Choice;
    Cost("Cost") = cost::Cost;
    Curves("Curves") = cost::Curves;
    Defaults("Defaults") = scenario::Defaults;
    Diagnosis("Diagnosis") = cluster::Diagnosis;
    Drawing("Drawing") = topology::Drawing;
    ErrorInfo("ErrorInfo") = allreduce_playground::ErrorInfo;
    Examination("Examination") = lab::Examination;
    Fields("Fields") = Vec<(String, String)>;
    FileParts("FileParts") = formats::Parts;
    Fit("Fit") = cost::Fit;
    FlowTimes("FlowTimes") = network::FlowTimes;
    HandSchedule("HandSchedule") = formats::HandSchedule;
    KeySummary("KeySummary") = scenario::KeySummary;
    LinkName("LinkName") = topology::LinkName;
    MapAxes("MapAxes") = network::MapAxes;
    Measurements("Measurements") = formats::Measurements;
    NcclEstimate("NcclEstimate") = cost::NcclEstimate;
    Overview("Overview") = recording::Overview;
    Pattern("Pattern") = pattern::Pattern;
    PredictedChart("PredictedChart") = allreduce_playground::api::PredictedChart;
    Prediction("Prediction") = allreduce_playground::api::Prediction;
    ProgramGoal("ProgramGoal") = (usize, schedule::Collective, usize, u32);
    Proof("Proof") = proof::Proof;
    Ranking("Ranking") = network::Ranking;
    Reading("Reading") = formats::Reading;
    Recording("Recording") = recording::Recording;
    Rounding("Rounding") = rounding::Rounding;
    RunInfo("RunInfo") = live::RunInfo;
    Series("Series") = cost::Series;
    Simulation("Simulation") = network::Simulation;
    SimulationReport("SimulationReport") = network::SimulationReport;
    Snapshot("Snapshot") = network::Snapshot;
    Spot("Spot") = pattern::Spot;
    TimeModel("TimeModel") = cost::TimeModel;
    Timetable("Timetable") = network::Timetable;
    Trace("Trace") = pattern::Trace;
    Verdict("Verdict") = execute::Verdict;
}
