import type { Driver } from '../../platform.js';
import * as driver from '../driver.js';

export const loadDriver = async (): Promise<Driver> => driver;
