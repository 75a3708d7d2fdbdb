import { serveJobs } from "../supervision/serve-jobs.ts";
import { runJob } from "./run-job.ts";

serveJobs(runJob);
