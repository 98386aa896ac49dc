const { endpoint } = require('../config');

const LOGIN_FAILED = '登录失败';

/** @type {Promise<string> | undefined} Shared, so that requests which start together log in once. */
let token;
let loggingIn = false;

const call = (method, options) =>
  new Promise((success, reject) =>
    wx[method]({ ...options, success, fail: ({ errMsg }) => reject(new Error(errMsg)) }),
  );

async function exchangeCode() {
  const { code } = await call('login');
  const { statusCode, data } = await call('request', {
    url: `${endpoint}/login`,
    method: 'POST',
    data: JSON.stringify({ code }),
    dataType: 'text',
  });
  if (statusCode >= 300) throw new Error(`${statusCode} ${data}`);
  const body = JSON.parse(data);
  if (!body.token) throw new Error('The answer has no token.');
  return body.token;
}

function logIn() {
  loggingIn = true;
  token = exchangeCode().then(
    (value) => {
      loggingIn = false;
      return value;
    },
    (cause) => {
      loggingIn = false;
      token = undefined;
      throw new Error(`${LOGIN_FAILED}：${cause.message}`);
    },
  );
}

/**
 * The endpoint's `headers`. After a 401 the SDK calls it with `unauthorized`, and tries once more.
 * @param {{ unauthorized: boolean }} attempt
 */
async function headers({ unauthorized }) {
  if (!token || (unauthorized && !loggingIn)) logIn();
  return { Authorization: `Bearer ${await token}` };
}

module.exports = { headers, LOGIN_FAILED };
