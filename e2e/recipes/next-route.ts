// app/agent/route.ts
export async function POST(request: Request): Promise<Response> {
  const { body, status, headers } = await fetch(process.env.AGENT_URL as string, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.AGENT_KEY}` },
    body: await request.text(),
    signal: request.signal,
  });
  const type = headers.get('content-type') ?? 'text/plain';
  return new Response(body, { status, headers: { 'content-type': type, 'cache-control': 'no-cache, no-transform' } });
}
