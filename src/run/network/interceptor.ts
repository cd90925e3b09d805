import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { type CompletedRequest, generateCACertificate, getLocal, type Mockttp } from 'mockttp';
import { answerForApify, type Gateway, type Traffic } from './gateway.js';
import type { Player, SeenRequest, SeenResponse } from './recording.js';

/** Made anew by each process, and its key is never written. */
let authority: ReturnType<typeof generateCACertificate> | undefined;

const bytesOf = async (body: CompletedRequest['body']) => (await body.getDecodedBuffer()) ?? body.buffer;

async function seenRequest({ method, url, headers, body }: CompletedRequest): Promise<SeenRequest> {
  return { method, url, headers, body: await bytesOf(body) };
}

/** mockttp listens on every interface and has no option for it. With a rule added, it would be an open proxy. */
async function keepToLoopback(mock: Mockttp): Promise<void> {
  const { server } = mock as unknown as { server: Server & { destroy(): Promise<void> } };
  await server.destroy();
  await once(server.listen(0, '127.0.0.1'), 'listening');
}

/** A gateway that reads HTTP and HTTPS. `handleRest` adds the rule for what is not addressed to Apify. */
async function intercept(folder: string, traffic: Traffic, handleRest: (server: Mockttp) => Promise<unknown>) {
  authority ??= generateCACertificate();
  const https = await authority;
  const certificateFile = join(folder, 'authority.pem');
  writeFileSync(certificateFile, https.cert);
  // With HTTP/2 on, got-scraping's HTTPS breaks.
  const server = getLocal({ https, http2: false, recordTraffic: false, suggestChanges: false });
  await server.start(0);
  await keepToLoopback(server);
  const { port } = server;
  await server
    .forAnyRequest()
    .forHost(`127.0.0.1:${port}`)
    .always()
    .thenCallback(({ method, url }) => {
      const reply = answerForApify(method, new URL(url), port, traffic);
      return { statusCode: reply?.status ?? 200, json: reply?.body };
    });
  await handleRest(server);
  return { port, certificateFile, close: () => server.stop() };
}

export function startRecorder(
  folder: string,
  traffic: Traffic,
  keep: (request: SeenRequest, response: SeenResponse) => void,
): Promise<Gateway> {
  return intercept(folder, traffic, (server) =>
    server.forAnyRequest().thenPassThrough({
      simulateConnectionErrors: true,
      async beforeResponse({ statusCode: status, headers, body }, request) {
        traffic.reached.add(new URL(request.url).host);
        keep(await seenRequest(request), { status, headers, body: await bytesOf(body) });
      },
    }),
  );
}

export function startReplayer(folder: string, traffic: Traffic, play: Player): Promise<Gateway> {
  return intercept(folder, traffic, (server) =>
    server.forAnyRequest().thenCallback(async (request) => {
      const answer = play(await seenRequest(request));
      if (typeof answer === 'string') {
        traffic.refused.add(answer);
        return 'close';
      }
      traffic.reached.add(new URL(request.url).host);
      return { statusCode: answer.status, headers: answer.headers, rawBody: answer.body };
    }),
  );
}
