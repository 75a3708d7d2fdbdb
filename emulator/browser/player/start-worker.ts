/**
 * Gives the worker a port to talk on, and tells `problems` if its script cannot run.
 * A sandboxed frame runs this from its text, so it may use nothing but globals.
 */
function launch(source: string, port: MessagePort, problems: MessagePort): Worker {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url);
  // Not every browser has read the script by now.
  setTimeout(URL.revokeObjectURL, 60_000, url);
  worker.onerror = ({ message }) => problems.postMessage(message);
  worker.postMessage(null, [port]);
  return worker;
}

export interface RunningWorker {
  port: MessagePort;
  terminate(): void;
}

export interface WorkerOptions {
  /**
   * Starts it from a sandboxed frame, which has no access to the page's storage and which desktop browsers give a
   * process of its own. A worker that runs out of memory takes its whole process down.
   */
  sandboxed: boolean;
  onError(message: string | undefined): void;
}

export function startWorker(source: string, { sandboxed, onError }: WorkerOptions): RunningWorker {
  const [talk, problems] = [new MessageChannel(), new MessageChannel()];
  problems.port1.onmessage = ({ data }) => onError(data);
  let end: () => void;
  if (sandboxed) {
    const frame = Object.assign(document.createElement("iframe"), { hidden: true, sandbox: "allow-scripts" });
    frame.srcdoc = `<script>
      onmessage = ({ source, data, ports }) => source === parent && (${launch})(data, ...ports);
    </script>`;
    frame.onload = () => frame.contentWindow?.postMessage(source, "*", [talk.port2, problems.port2]);
    // The head is the one place that a page's own rendering leaves alone.
    document.head.append(frame);
    end = () => frame.remove();
  } else {
    const worker = launch(source, talk.port2, problems.port2);
    end = () => worker.terminate();
  }
  return {
    port: talk.port1,
    terminate() {
      for (const { port1 } of [talk, problems]) port1.close();
      end();
    },
  };
}
